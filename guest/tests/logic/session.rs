use crate::host::Host;
use ponytail_guest::rules::block::{BEGIN, END};
use ponytail_guest::wit::session::{Input, Lineage, Memory, Reply, Scope};
use ponytail_guest::{Level, session};

fn turn(host: &mut Host, memory: Memory, subagent: Option<&str>, prompt: &str) -> Reply {
    let scope =
        Scope { harness: "test".into(), folder: None, memory, subagent: subagent.map(Into::into), options: None };
    host.drive(|disk| session::turn(disk, &scope, &Input::Prompt(prompt.into())))
}

fn file(id: &str, parent: Option<&str>) -> Memory {
    Memory::File(Lineage { id: id.into(), parent: parent.map(Into::into) })
}

#[test]
fn a_fork_takes_its_parents_level_once_and_a_subagent_follows_it() {
    let host = &mut Host::default();
    let levels = |host: &mut Host| {
        [("fork", None), ("child", Some(""))].map(|(id, kind)| turn(host, file(id, Some("a")), kind, "hello").level)
    };
    turn(host, file("a", None), None, "/ponytail ultra");
    assert_eq!(levels(host), [Level::Ultra, Level::Ultra]);
    turn(host, file("a", None), None, "/ponytail lite");
    assert_eq!(levels(host), [Level::Ultra, Level::Lite]);
}

#[test]
fn a_subagents_prompt_is_never_a_command() {
    let reply = turn(&mut Host::default(), file("child", Some("a")), Some("explore"), "stop ponytail");
    assert_eq!((reply.level, reply.command, reply.notice), (Level::Full, None, None));
}

#[test]
fn stored_memory_is_handed_back_only_when_it_changes() {
    let host = &mut Host::default();
    let stored = turn(host, Memory::Stored(String::new()), None, "/ponytail lite").store.unwrap();
    let reply = turn(host, Memory::Stored(stored), None, "hello");
    assert_eq!((reply.level, reply.store, reply.badge.as_str()), (Level::Lite, None, "[PONYTAIL:LITE]"));
}

#[test]
fn an_unknown_session_cannot_be_switched() {
    let reply = turn(&mut Host::default(), Memory::Unknown, None, "/ponytail off");
    assert!(reply.level == Level::Full && reply.notice.unwrap().contains("@ponytail"));
}

#[test]
fn a_teams_block_stays_only_where_the_plugin_is_off_by_default() {
    let part = format!("Ours.\n{BEGIN}\nRules.\n{END}\n");
    for (default, prompt, stays) in [("full", "hello", false), ("off", "hello", true), ("full", "stop ponytail", false)]
    {
        let host = &mut Host::default().with("config/config.json", format!(r#"{{"defaultMode": "{default}"}}"#));
        turn(host, file("a", None), None, prompt);
        let scope =
            Scope { harness: "test".into(), folder: None, memory: file("a", None), subagent: None, options: None };
        let parts = host.drive(|disk| session::without_block(disk, &scope, vec![part.clone()]));
        assert_eq!((parts[0].contains("Ours."), parts[0].contains("Rules.")), (true, stays), "{default}, {prompt}");
    }
}
