//! An MCP server, one message at a time: the framing of JSON-RPC, and the two revisions of the handshake.

mod offers;

pub use offers::Server;

use crate::files::{Machine, Result};
use crate::settings::Settings;
use crate::text::excerpt;
use crate::wit::chores::Chore;
use serde_json::{Value, json};

pub const LARGEST: usize = 1 << 20;
/// The first has no handshake.
const REVISIONS: [&str; 5] = ["2026-07-28", "2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"];
const REVISION_KEY: &str = "io.modelcontextprotocol/protocolVersion";

const PARSE_ERROR: i32 = -32700;
const INVALID_REQUEST: i32 = -32600;
const NO_SUCH_METHOD: i32 = -32601;
const INVALID_PARAMS: i32 = -32602;
const UNKNOWN_REVISION: i32 = -32022;

/// For the runner, which can also scan.
pub fn chore(machine: &Machine, chore: &Chore) -> Result<String> {
    let scan = |name: &str, folder: &str| machine.other(Chore::new(name, &[folder], &["quiet"]));
    let server = Server { settings: &|| machine.with_disk(|disk| Settings::load(disk, None)), scan: Some(&scan) };
    Ok(answer(&server, chore.words.first().map_or("", String::as_str)).unwrap_or_default())
}

pub fn answer(server: &Server, message: &str) -> Option<String> {
    let message = message.trim_start_matches('\u{feff}');
    let reply = match message.len() {
        length if length > LARGEST => failure(&Value::Null, error(INVALID_REQUEST, "the message is larger than 1 MiB")),
        _ if message.trim().is_empty() => return None,
        _ => match serde_json::from_str(message) {
            Ok(request) => reply(server, &request)?,
            Err(why) => failure(&Value::Null, error(PARSE_ERROR, &why.to_string())),
        },
    };
    Some(reply.to_string())
}

fn error(code: i32, message: &str) -> Value {
    json!({ "code": code, "message": message })
}

fn failure(id: &Value, error: Value) -> Value {
    json!({ "jsonrpc": "2.0", "id": id, "error": error })
}

fn reply(server: &Server, request: &Value) -> Option<Value> {
    let id = Some(&request["id"]).filter(|id| id.is_string() || id.is_number());
    let Some(method) = request["method"].as_str().filter(|_| request["jsonrpc"] == "2.0") else {
        let is_response = request.get("result").or(request.get("error")).is_some();
        return (!is_response).then(|| {
            failure(id.unwrap_or(&Value::Null), error(INVALID_REQUEST, "this is not a JSON-RPC 2.0 request"))
        });
    };
    let Some(id) = id else {
        return request
            .get("id")
            .map(|_| failure(&Value::Null, error(INVALID_REQUEST, "an id must be a string or a number")));
    };
    Some(match result(server, method, &request["params"]) {
        Ok(result) => json!({ "jsonrpc": "2.0", "id": id, "result": result }),
        Err(error) => failure(id, error),
    })
}

fn result(server: &Server, method: &str, params: &Value) -> std::result::Result<Value, Value> {
    let revision = &params["_meta"][REVISION_KEY];
    if !revision.is_null() && REVISIONS.iter().all(|known| revision != known) {
        let mut error = error(UNKNOWN_REVISION, "this revision of the protocol is not supported");
        error["data"] = json!({ "supported": REVISIONS, "requested": revision });
        return Err(error);
    }
    let about = json!({ "name": "ponytail", "version": env!("CARGO_PKG_VERSION") });
    let capabilities = json!({ "prompts": {}, "tools": {} });
    let (name, arguments) = (params["name"].as_str().unwrap_or_default(), &params["arguments"]);
    let mut result = match method {
        "initialize" => {
            let revision =
                REVISIONS[1..].iter().find(|known| params["protocolVersion"] == **known).unwrap_or(&REVISIONS[1]);
            json!({ "protocolVersion": revision, "capabilities": capabilities, "serverInfo": about, "instructions": server.instructions() })
        }
        "server/discover" => {
            json!({ "supportedVersions": REVISIONS, "capabilities": capabilities, "instructions": server.instructions() })
        }
        "ping" => json!({}),
        "tools/list" => json!({ "tools": server.tools() }),
        "prompts/list" => json!({ "prompts": offers::prompts() }),
        "resources/list" => json!({ "resources": [] }),
        "tools/call" => server.call(name, arguments).map_err(|why| error(INVALID_PARAMS, &why))?,
        "prompts/get" => server.prompt(name, arguments).map_err(|why| error(INVALID_PARAMS, &why))?,
        _ => return Err(error(NO_SUCH_METHOD, &format!("there is no method \"{}\"", excerpt(method)))),
    };
    if revision == REVISIONS[0] || method == "server/discover" {
        result["resultType"] = "complete".into();
        result["_meta"] = json!({ "io.modelcontextprotocol/serverInfo": about });
        if method.ends_with("/list") || method == "server/discover" {
            (result["ttlMs"], result["cacheScope"]) = (0.into(), "private".into());
        }
    }
    Ok(result)
}
