// This script draws a folder of picture patch files with npm's @4bitlabs/sci0, for the benchmark.
// `draw PICS` prints the mean milliseconds of CPU for one picture. `render PICS OUT` writes indexed PNG files.
const fs = require("fs");
const zlib = require("zlib");
const { parsePic } = require("@4bitlabs/sci0");
const { renderPic } = require("@4bitlabs/sci0-renderer");

const WIDTH = 320;
const HEIGHT = 190;
const PATCH_HEADER_BYTES = 2;
const PNG_SIGNATURE = "89504e470d0a1a0a";
const PNG_HEADER = "00000140000000be0803000000"; // The image is 320 by 190, with an 8-bit palette index for each pixel.

const [mode, folder, out] = process.argv.slice(2);
const names = fs.readdirSync(folder).filter((name) => name.startsWith("pic."));
const read = (name) => fs.readFileSync(`${folder}/${name}`).subarray(PATCH_HEADER_BYTES);
const EGA = "0000000000aa00aa0000aaaaaa0000aa00aaaa5500aaaaaa5555555555ff55ff5555ffffff5555ff55ffffff55ffffff";

// A PNG chunk is its length, its kind, its body and a checksum.
function chunk(kind, body) {
  const data = Buffer.concat([Buffer.alloc(4), Buffer.from(kind), body, Buffer.alloc(4)]);
  data.writeUInt32BE(body.length);
  data.writeUInt32BE(zlib.crc32(data.subarray(4, -4)), data.length - 4);
  return data;
}

// Each pixel of `pairs` holds two colours, which alternate in a chequerboard.
function png(pairs) {
  const rowBytes = 1 + WIDTH; // A row starts with its filter type, which stays 0.
  const rows = Buffer.alloc(rowBytes * HEIGHT);
  for (let y = 0; y < HEIGHT; y++) {
    for (let x = 0; x < WIDTH; x++) {
      const shift = ((x + y) & 1) * 4;
      rows[rowBytes * y + 1 + x] = (pairs[WIDTH * y + x] >> shift) & 15;
    }
  }
  return Buffer.concat([
    Buffer.from(PNG_SIGNATURE, "hex"),
    chunk("IHDR", Buffer.from(PNG_HEADER, "hex")),
    chunk("PLTE", Buffer.from(EGA, "hex")),
    chunk("IDAT", zlib.deflateSync(rows, { level: 3 })),
    chunk("IEND", Buffer.alloc(0)),
  ]);
}

if (mode === "draw") {
  const pictures = names.map(read);
  const rounds = [0, 1, 2, 3].map(() => {
    const start = process.cpuUsage();
    pictures.forEach((bytes) => renderPic(parsePic(bytes)));
    const { user, system } = process.cpuUsage(start);
    return (user + system) / 1000 / pictures.length;
  });
  console.log(Math.min(...rounds));
} else {
  for (const name of names)
    fs.writeFileSync(`${out}/${name.slice(4)}.visual.png`, png(renderPic(parsePic(read(name))).visible.pixels));
}
