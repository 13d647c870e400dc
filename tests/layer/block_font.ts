import { Font, Glyph, Path } from "npm:opentype.js@2.0.0/dist/opentype.mjs";

/** An OTF file whose only letter, H, is a solid block half an em wide and 0.7 high. */
export function blockFont(): Uint8Array {
  const path = new Path();
  path.moveTo(0, 0);
  path.lineTo(500, 0);
  path.lineTo(500, 700);
  path.lineTo(0, 700);
  path.close();
  const glyphs = [
    new Glyph({ name: ".notdef", advanceWidth: 500, path: new Path() }),
    new Glyph({ name: "H", unicode: 72, advanceWidth: 500, path }),
  ];
  const metrics = { unitsPerEm: 1000, ascender: 800, descender: -200 };
  const font = new Font({ familyName: "Block", styleName: "Regular", ...metrics, glyphs });
  return new Uint8Array(font.toArrayBuffer());
}
