//! The committed ponytail.wasm.

use wasm_metadata::Payload;
use wit_component::DecodedWasm;

const COMPONENT: &[u8] = include_bytes!("../../../ponytail.wasm");

#[test]
fn it_imports_no_sockets_and_no_http() {
    let DecodedWasm::Component(resolve, world) = wit_component::decode(COMPONENT).unwrap() else {
        panic!("not a component")
    };
    let names = resolve.worlds[world].imports.keys().map(|key| resolve.name_world_key(key));
    let mut names: Vec<_> = names.map(|name| name.split('@').next().unwrap().to_owned()).collect();
    names.sort();
    let expected = "ponytail:core/files wasi:cli/environment wasi:cli/stderr wasi:cli/stdin wasi:cli/stdout \
        wasi:clocks/monotonic-clock wasi:clocks/wall-clock wasi:filesystem/preopens wasi:filesystem/types \
        wasi:io/error wasi:io/poll wasi:io/streams wasi:random/insecure";
    assert_eq!(names.join(" "), expected);
}

#[test]
fn it_is_small_and_labelled() {
    assert!(COMPONENT.len() < 1_000_000);
    let payload = Payload::from_binary(COMPONENT).unwrap();
    let labels = payload.metadata();
    assert_eq!(labels.name.as_deref(), Some("ponytail"));
    assert_eq!(labels.version.as_ref().unwrap().to_string(), env!("CARGO_PKG_VERSION"));
    assert_eq!(labels.licenses.as_ref().unwrap().to_string(), "MIT");
    assert!(labels.description.is_some());
}
