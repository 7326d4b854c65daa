// Small files in the formats that are awkward to type, for the program's tests and the page's.
import { deflateRawSync, deflateSync, gzipSync } from "node:zlib";

/** `layout` has a letter for each little-endian value: Byte, Halfword, Int, Float or Double. */
export function pack(layout, ...values) {
    const writers = { B: ["writeUInt8", 1], H: ["writeUInt16LE", 2], I: ["writeInt32LE", 4], F: ["writeFloatLE", 4], D: ["writeDoubleLE", 8] };
    return Buffer.concat([...layout].map((letter, i) => {
        const [write, size] = writers[letter];
        const bytes = Buffer.alloc(size);
        bytes[write](values[i] ?? 0);
        return bytes;
    }));
}

const crc32 = (bytes) => gzipSync(bytes).subarray(-8, -4).readInt32LE();
const bigEndian = (number) => pack("I", number).reverse();

export function zip(files) {
    const [records, directory] = [[], []];
    for (const [path, contents] of Object.entries(files)) {
        const [name, data] = [Buffer.from(path), Buffer.from(contents)];
        const packed = deflateRawSync(data);
        const about = pack("HHHIIIIHH", 20, 0x800, 8, 0, crc32(data), packed.length, data.length, name.length, 0);
        directory.push(pack("IH", 0x02014b50, 20), about, pack("HHHII", 0, 0, 0, 0, Buffer.concat(records).length), name);
        records.push(pack("I", 0x04034b50), about, name, packed);
    }
    const count = Object.keys(files).length;
    const end = pack("IHHHHIIH", 0x06054b50, 0, 0, count, count, Buffer.concat(directory).length, Buffer.concat(records).length, 0);
    return Buffer.concat([...records, ...directory, end]);
}

/** `rows` are lists of [r, g, b, a]. */
export function png(rows, orientation) {
    function chunk(name, data) {
        const body = Buffer.concat([Buffer.from(name), data]);
        return [bigEndian(data.length), body, bigEndian(crc32(body))];
    }
    return Buffer.concat([
        Buffer.from("\x89PNG\r\n\x1a\n", "latin1"),
        ...chunk("IHDR", Buffer.concat([bigEndian(rows[0].length), bigEndian(rows.length), Buffer.from([8, 6, 0, 0, 0])])),
        ...orientation ? chunk("eXIf", tiff({ 274: orientation })) : [],
        ...chunk("IDAT", deflateSync(Buffer.from(rows.flatMap((row) => [0, ...row.flat()])))),
        ...chunk("IEND", Buffer.alloc(0)),
    ]);
}

/** Each tag has one 16-bit value. The data starts at byte 8. */
export function tiff(tags, data = Buffer.alloc(0)) {
    const entries = Object.entries(tags).map(([tag, value]) => pack("HHII", Number(tag), 3, 1, value));
    return Buffer.concat([pack("HHI", 0x4949, 42, 8 + data.length), data, pack("H", entries.length), ...entries, pack("I", 0)]);
}

/** As a viewer should show them: Y up, and orange. */
export const CORNERS = [[0, 0, 0], [1, 0, 0], [0, 2, 0], [0, 0, 3]];
export const ORANGE = [240, 120, 20];
const zUp = CORNERS.map(([x, y, z]) => [x, -z, y]);
const FACES = [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]];
const GHOST = [9, 9, 9];

function spz(version) {
    const harmonic = (level) => Math.round(255 * ((level / 255 - 0.5) / 0.28209479 * 0.15 + 0.5));
    const points = [...CORNERS, GHOST].map((point) => point.map((value) => value - 1));
    const streams = [
        Buffer.concat(points.flat().map((value) => pack("I", value * 4096).subarray(0, 3))),
        Buffer.from([255, 255, 255, 255, 0]), Buffer.from(points.flatMap(() => ORANGE.map(harmonic))), Buffer.alloc(15), Buffer.alloc(20),
    ];
    const header = pack("IIIBBBB", 0x5053474e, version, points.length, 0, 12, 0, version < 4 ? 0 : streams.length);
    if (version < 4) return gzipSync(Buffer.concat([header, ...streams]));
    const frames = streams.map((data) => Buffer.concat([pack("IBBHB", 0xfd2fb528 | 0, 0x20, data.length, data.length << 3 | 1, 0), data]));
    return Buffer.concat([header, pack("IIII", 32), ...frames.map((frame, i) => pack("IIII", frame.length, 0, streams[i].length, 0)), ...frames]);
}

function las(minor, format, colorAt, brightest) {
    const header = Buffer.alloc(375);
    header.write("LASF");
    header.set([1, minor], 24);
    header.set(pack("IIBHI", 375, 0, format, colorAt + 6, minor < 4 ? 4 : 0), 96);
    header.set(pack("DDDDDD", 0.01, 0.01, 0.01, 665000, 5648000, 240), 131);
    header.set(pack("I", 4), 247);
    const color = pack("HHH", ...ORANGE.map((level) => level * brightest / 255));
    return Buffer.concat([header, ...zUp.flatMap((point) => [pack("III", ...point.map((value) => 100 * value)), Buffer.alloc(colorAt - 12), color])]);
}

const model = (body) => `<?xml version="1.0"?>\n<!-- <object> -->\n<model xmlns:p="p">${body}</model>`;
export const SLICED_OBJECT = model(`<resources><m:colorgroup id="5"><m:color color="#000000"/><m:color color="#F07814FF"/></m:colorgroup>
    <object id="1" name="a > b" pid="5" pindex="1"><mesh><vertices>${zUp.map(([x, y, z]) => `<vertex x="${x / 2}" y='${y}' z="${z}"/>`).join("")}</vertices>
    <triangles>${FACES.map(([a, b, c]) => `<triangle v1="${a}" v2="${b}" v3="${c}"/>`).join("")}</triangles></mesh></object></resources><build/>`);

const obj = `mtllib C:\\art\\A.mtl\nusemtl m\n${CORNERS.map((point) => `v ${point.join(" ")}\n`).join("")}vt 0 0\n${FACES.map((face) => `f ${face.map((i) => `${i + 1}/1`).join(" ")}\n`).join("")}`;

/** Each holds CORNERS in ORANGE. */
export const MODELS = {
    "a.splat": Buffer.concat([...CORNERS, GHOST].map(([x, y, z], i) => pack("FFFFFFBBBBI", x, -y, -z, 1, 1, 1, ...ORANGE, i < 4 ? 255 : 0))),
    "3.spz": spz(3),
    "4.spz": spz(4),
    "old.las": las(2, 2, 20, 255),
    "new.las": las(4, 7, 30, 65535),
    "sliced.3mf": zip({
        "3D/3dmodel.model": model(`<resources><object id="1"><components><component p:path="/3D/Objects/o.model" objectid="1" transform="2 0 0 0 1 0 0 0 1 5 5 5"/>
            </components></object></resources><build><item objectid="1"/></build>`),
        "3D/Objects/o.model": SLICED_OBJECT,
    }),
    "site.zip": zip({
        "license.txt": "1 2 3",
        "__MACOSX/._a.obj": "x".repeat(999),
        "source/inner.zip": zip({ "a.stl": "solid", "a.obj": obj, "a.mtl": "newmtl m\nmap_Kd skin.png\n" }),
        "textures/Skin.PNG": png([[[...ORANGE, 255]]]),
    }),
};

export function dxf(entities, blocks = "") {
    return `0 SECTION 2 BLOCKS ${blocks} 0 ENDSEC 0 SECTION 2 ENTITIES ${entities} 0 ENDSEC 0 EOF `.split(/\s+/).join("\r\n");
}
