/** Users' own passes. */

export { UserSetups } from "../frame/user_setups.ts";
export { userBefore as before, userPost as post, userScene as scene } from "../passes/user.ts";
