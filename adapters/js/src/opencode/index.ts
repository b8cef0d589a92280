// ponytail-wasm/server: OpenCode 1 calls `server`, and OpenCode 2 calls `setup`.
import { server } from "./v1.js";
import { setup } from "./v2.js";

export default { id: "ponytail-wasm", server, setup };
