import { stripVTControlCharacters } from "node:util";
import config from "../../deno.json" with { type: "json" };
import { assert } from "../support/assert.ts";
import { systemTest } from "../support/needs.ts";
import { ROOT, runTool } from "../support/process.ts";
import record from "./api.txt" with { type: "text" };

/** A class or an interface, with the lines under it that are indented. */
const DECLARATION = /^(?:declare )?(?:abstract )?(?:class|interface) (\w+).*\n((?:(?: .*)?\n)*)/gm;

/** Each member of each class and interface in a listing, as `Camera.set position`. */
function membersIn(listing: string, indent: number): Set<string> {
  const member = new RegExp(
    `^ {${indent}}(?:static |readonly |override |async )*([gs]et )?(?:\\[")?([\\w.[\\]]+)["?(:<]`,
    "gm",
  );
  const members = new Set<string>();
  for (const [, owner, body] of listing.replaceAll("\r\n", "\n").matchAll(DECLARATION)) {
    for (const [, accessor = "", name] of body.matchAll(member)) {
      members.add(`${owner}.${accessor}${name}`);
    }
  }
  return members;
}

// `deno doc` takes a getter and a setter of one name for overloads, and prints neither. It prints
// both if the setter's name is in brackets: `set ["position"](position: Vec3)`.
systemTest("deno doc shows every member of every public class and interface", async () => {
  const args = ["doc", ...Object.values(config.exports)];
  const printed = await runTool(Deno.execPath(), { args, cwd: ROOT });
  const shown = membersIn(stripVTControlCharacters(printed), 2);
  const declared = membersIn(record, 4);
  for (const known of ["Camera.set position", "Scene.get background", "App.layer", "Hit.point"]) {
    assert.ok(declared.has(known), `${known} was not read from the API's record`);
  }
  const missing = [...declared.difference(shown)];
  assert.deepEqual(missing, [], `Not shown: ${missing.join(", ")}. Name a setter as set ["name"].`);
});
