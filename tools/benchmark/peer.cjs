// The npm peer. `draw PICS` prints its mean CPU milliseconds a picture; `render PICS OUT` writes indexed PNGs.
const fs = require("fs");
const zlib = require("zlib");
const { parsePic } = require("@4bitlabs/sci0");
const { renderPic } = require("@4bitlabs/sci0-renderer");

const [mode, folder, out] = process.argv.slice(2);
const names = fs.readdirSync(folder).filter((name) => name.startsWith("pic."));
const read = (name) => fs.readFileSync(`${folder}/${name}`).subarray(2);
const EGA = "0000000000aa00aa0000aaaaaa0000aa00aaaa5500aaaaaa5555555555ff55ff5555ffffff5555ff55ffffff55ffffff";

function chunk(kind, body) {
  const data = Buffer.concat([Buffer.alloc(4), Buffer.from(kind), body, Buffer.alloc(4)]);
  data.writeUInt32BE(body.length);
  data.writeUInt32BE(zlib.crc32(data.subarray(4, -4)), data.length - 4);
  return data;
}

function png(pairs) {
  const rows = Buffer.alloc(321 * 190);
  for (let y = 0; y < 190; y++)
    for (let x = 0; x < 320; x++) rows[321 * y + 1 + x] = (pairs[320 * y + x] >> (((x + y) & 1) * 4)) & 15;
  return Buffer.concat([
    Buffer.from("89504e470d0a1a0a", "hex"),
    chunk("IHDR", Buffer.from("00000140000000be0803000000", "hex")),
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
