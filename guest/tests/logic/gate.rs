use fastrand::Rng;
use ponytail_guest::gate::{configure, filter_contexts, filter_step};
use ponytail_guest::wit::gate::{Event, Message, Phase, PromoteOn, Signal, Standing, Step};
use std::collections::BTreeSet;

fn standing(config: &str, events: &[Event]) -> Standing {
    Standing {
        config: configure(Some(config)).unwrap(),
        phase: Some(events.iter().copied().fold(Phase::NEW, Phase::after)),
        delegation_depth: 0,
    }
}

fn shut_or_open(open: bool) -> Standing {
    standing("{}", &[Event { signal: Signal::ToolCall, seq: None }][..usize::from(open)])
}

fn message(id: &str, kind: &str) -> Message {
    Message { id: Some(id.into()), kind: Some(kind.into()), plugin: None, snapshot: false, claimed: false }
}

/// The rule as it is documented, by reading the whole log backwards.
fn cold_scan(events: &[Event], promote_on: PromoteOn) -> bool {
    events.iter().rev().take_while(|event| event.signal != Signal::Compaction).any(|event| match event.signal {
        Signal::ToolCall => promote_on != PromoteOn::AssistantMessage,
        Signal::AssistantMessage => promote_on != PromoteOn::ToolCall,
        _ => false,
    })
}

#[test]
fn feeding_events_one_by_one_equals_a_cold_scan() {
    let signals = [Signal::ToolCall, Signal::AssistantMessage, Signal::Compaction, Signal::FailedCompaction];
    for seed in 0..2000 {
        let mut rng = Rng::with_seed(seed);
        let config =
            format!(r#"{{"promoteOn": "{}"}}"#, rng.choice(["either", "tool-call", "assistant-message"]).unwrap());
        let (mut live, mut log, numbering) = (standing(&config, &[]), Vec::new(), rng.u8(..3));
        for seq in 0..rng.u8(..20) {
            let numbered = numbering == 0 || numbering == 1 && rng.bool();
            let event = Event { signal: rng.choice(signals).unwrap(), seq: numbered.then_some(seq.into()) };
            log.push(event);
            live.phase = live.phase.map(|phase| phase.after(event));
            assert_eq!(live.is_open(), cold_scan(&log, live.config.promote_on), "seed {seed}");
        }
        if numbering == 0 {
            log.extend_from_within(..);
            rng.shuffle(&mut log);
            assert_eq!(standing(&config, &log).is_open(), live.is_open(), "repeated and out of order, seed {seed}");
        }
    }
}

#[test]
fn no_claimed_message_is_dropped_order_is_kept_and_each_is_delivered_once() {
    for seed in 0..1000 {
        let mut rng = Rng::with_seed(seed);
        let (mut held, mut owed, mut delivered) = (Vec::new(), Vec::<Message>::new(), BTreeSet::new());
        for turn in 0..=12 {
            let (open, size) = (turn == 12 || rng.u8(..4) == 0, if rng.u8(..10) == 0 { 90 } else { 6 });
            let mut any = |at| Message {
                snapshot: rng.u8(..6) == 0,
                ..message(
                    &format!("{turn}.{at}"),
                    rng.choice(["user", "skill-invocation", "a", "b", "c", "d"]).unwrap(),
                )
            };
            let messages: Vec<_> = (0..size).map(&mut any).collect();
            let claimed: Vec<_> = messages.iter().filter(|_| rng.u8(..4) == 0).cloned().collect();
            let all = [messages.clone(), held.clone()].concat();
            let plan = filter_step(
                &shut_or_open(open),
                &Step { claimed: Some(claimed.clone()), messages: messages.clone(), held },
            );
            let pick = |positions: &[u32]| positions.iter().map(|&at| all[at as usize].clone()).collect::<Vec<_>>();
            let sent = pick(&plan.send);
            held = pick(&plan.hold);

            assert!(claimed.iter().all(|message| sent.contains(message)), "seed {seed}");
            assert!(plan.send.is_sorted() && held.len() <= 64, "seed {seed}");
            assert!(sent.iter().all(|message| delivered.insert(message.id.clone())), "seed {seed}");
            owed.retain(|old| {
                old.kind.as_deref() == Some("user") || messages.iter().all(|fresh| fresh.kind != old.kind)
            });
            owed.extend(messages.into_iter().filter(|message| !message.snapshot));
            owed.retain(|message| !sent.contains(message));
            assert_eq!(held, owed, "seed {seed}");
        }
        assert_eq!(owed, []);
    }
}

#[test]
fn while_shut_only_claimed_and_allowed_messages_pass() {
    let messages = vec![message("1", "agent-instructions"), message("2", "user"), message("3", "session-reference")];
    let send = |standing: &Standing, claimed| {
        filter_step(standing, &Step { claimed, messages: messages.clone(), held: vec![] }).send
    };
    let user = || Some(vec![message("2", "rewritten")]);
    assert_eq!(send(&shut_or_open(false), user()), [1, 2]);
    assert_eq!(send(&standing(r#"{"allowKinds": []}"#, &[]), user()), [1]);
    assert_eq!(send(&shut_or_open(false), None), [0, 1, 2], "no claimed list");
    assert_eq!(send(&shut_or_open(false), Some(vec![message("gone", "user")])), [0, 1, 2], "none would survive");
}

#[test]
fn the_gate_is_open_with_no_session_when_disabled_and_in_subagents() {
    let kept = |standing: Standing| filter_contexts(&standing, "dsh", &["a".into()]).len();
    assert_eq!(kept(standing("{}", &[])), 0);
    assert_eq!(kept(Standing { phase: None, ..standing("{}", &[]) }), 1);
    assert_eq!(kept(standing(r#"{"enabled": false}"#, &[])), 1);
    assert_eq!(kept(Standing { delegation_depth: 1, ..standing("{}", &[]) }), 1);
    assert_eq!(kept(Standing { delegation_depth: 1, ..standing(r#"{"includeSubagents": true}"#, &[]) }), 0);
}

#[test]
fn a_bad_config_names_the_key_and_what_is_allowed() {
    for (config, message) in [
        ("[]", "config must be an object"),
        (r#"{"promote": 1}"#, "unknown config key \"promote\"; the keys are promoteOn"),
        (r#"{"promoteOn": "never"}"#, "promoteOn must be one of either"),
        (r#"{"enabled": "false"}"#, "enabled must be a boolean"),
        (r#"{"includeSubagents": null}"#, "includeSubagents must be a boolean"),
        (r#"{"allowKinds": [""]}"#, "allowKinds must be an array of non-empty strings"),
    ] {
        assert!(configure(Some(config)).unwrap_err().starts_with(message), "{config}");
    }
}
