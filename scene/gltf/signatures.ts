/** Tells by its first bytes that a file is not what its name says. */

export const CONVERT = "export it as glTF 2.0 (.glb or .gltf)";

export const LFS_POINTER = /^version https:\/\/git-lfs/;

type Impostor = readonly [start: RegExp, what: string, advice: string];

const FAILED_DOWNLOADS: readonly Impostor[] = [
  [LFS_POINTER, "a Git LFS pointer", "run `git lfs pull` to get the real file"],
  [/^\s*<(!doctype html|html)/i, "a web page", "download the raw file instead"],
];
const ZIP = /^PK\p{Cc}/u;
const FBX = /^(Kaydara FBX|; FBX)/;
const GIVE_IMAGE = "give a PNG, JPEG, WebP or KTX2 file";

/** Other kinds of file that often have a model's or an image's name, by their first bytes. */
const IMPOSTORS: Readonly<Record<"model" | "image", readonly Impostor[]>> = {
  model: [
    ...FAILED_DOWNLOADS,
    [ZIP, "a ZIP archive", "unpack it and open the model inside"],
    [FBX, "an FBX file", CONVERT],
    [/^\s*```/, "text in a Markdown code block", "remove the lines of backticks"],
    [/^\s*\/[/*] /, "text that starts with a comment", "remove the comments, which JSON forbids"],
    [/^(..)?\0?[{\s]\0/su, "UTF-16 text", "save it as UTF-8, which glTF requires"],
  ],
  image: [
    ...FAILED_DOWNLOADS,
    [ZIP, "a ZIP archive", "unpack it and use the image inside"],
    [FBX, "an FBX model", GIVE_IMAGE],
    [/^glTF/, "a glTF model", GIVE_IMAGE],
  ],
};

/** The first bytes of a file, for comparing with signatures. */
export function leadingText(bytes: Uint8Array): string {
  return String.fromCharCode(...bytes.subarray(0, 64));
}

/** What a file really is and what to do about it, if it is a well-known wrong thing. */
export function recognise(
  bytes: Uint8Array,
  expected: keyof typeof IMPOSTORS = "model",
): { what: string; advice: string } | undefined {
  const found = IMPOSTORS[expected].find(([start]) => start.test(leadingText(bytes)));
  return found && { what: found[1], advice: found[2] };
}
