// The design in the address: #preset=marble&seed=12. A maze is there too, deflated, in base64url.

const LONGEST = 1_000_000; // browsers drop an address of 2 MB
let packed = { text: null, code: null };

const through = (data, stream) => new Response(new Blob([data]).stream().pipeThrough(stream));

async function pack(text) {
  if (packed.text === text) return packed.code;
  const bytes = new Uint8Array(await through(text, new CompressionStream("deflate")).arrayBuffer());
  const code = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  packed = { text, code: code.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "") };
  return packed.code;
}

function unpack(code) {
  const binary = atob(code.replaceAll("-", "+").replaceAll("_", "/"));
  const bytes = Uint8Array.from(binary, (char) => char.charCodeAt(0));
  return through(bytes, new DecompressionStream("deflate")).text();
}

/** The design, or null if the address has none. Throws if its maze is damaged. */
export async function readAddress() {
  const pairs = [...new URLSearchParams(location.hash.slice(1) || location.search)];
  if (!pairs.length) return null;
  const design = Object.fromEntries(pairs.map(([key, value]) => [key.replaceAll("-", "_"), value || "true"]));
  // As on the command line, "no-door" switches the door off.
  for (const key of Object.keys(design).filter((each) => each.startsWith("no_"))) {
    delete design[key];
    delete design[key.slice("no_".length)];
  }
  if (design.maze) design.maze = await unpack(design.maze);
  return design;
}

/** The address that holds this design, or null if its maze is too large for one. */
export async function addressOf({ maze, ...options }) {
  const query = new URLSearchParams(options);
  if (maze) query.set("maze", await pack(maze));
  const address = `/#${query}`.replaceAll("%2C", ",").replaceAll("%2F", "/");
  return address.length <= LONGEST ? address : null;
}
