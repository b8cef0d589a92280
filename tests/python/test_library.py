"""What the Python package adds to the hook cases."""

import copy
import hashlib
import json
import os
import signal
import tempfile
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from unittest import mock

import wasmtime
from ponytail_wasm import Event, GateSession, Lineage, Message, Phase, Plan, Ponytail, Scope, Standing, Step
from ponytail_wasm.hermes.wire import add_to_system

ROOT = Path(__file__).parents[2]


class Library(unittest.TestCase):
    def setUp(self):
        self.home = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.place = {"env": {"HOME": str(self.home)}, "cwd": str(self.home)}
        self.ponytail = Ponytail(**self.place)

    def test_every_interface_answers(self):
        ponytail = self.ponytail
        self.assertEqual(ponytail.digest, "sha256:" + hashlib.sha256((ROOT / "ponytail.wasm").read_bytes()).hexdigest())
        self.assertIn("level: full", ponytail.rules().text)
        self.assertIn("DEFAULT SET", ponytail.default_level("lite").text)
        self.assertIn("level: lite", ponytail.rules().text, "a remembered answer outlived its file")
        self.assertEqual(ponytail.status_line("claude", '{"session_id": "s"}'), "[PONYTAIL:LITE]")
        self.assertIn("level lite", ponytail.start(Scope("test", None)).notice)
        stored = ponytail.prompt(Scope("test", ""), "/ponytail ultra").store
        self.assertEqual(ponytail.request(Scope("test", stored)).level, "ultra")
        self.assertRaisesRegex(ValueError, "unknown config key", ponytail.check_options, '{"x": 1}')

        standing = Standing(ponytail.configure_gate(), ponytail.fold(Phase(), [Event("compaction", 3)]))
        self.assertFalse(ponytail.is_open(standing))
        self.assertEqual(ponytail.filter_contexts(standing, "pi", ["skills", "tools"]), (1,))
        self.assertEqual(ponytail.filter_step(standing, Step((), (Message(),))), Plan((), (0,)))
        self.assertEqual(ponytail.describe_gate(standing, [("hook", 7)]), "Context gate: shut, holding hook (7 bytes).")
        self.assertFalse(json.loads(ponytail.filter_document("{}"))["open"])
        self.assertRaisesRegex(ValueError, "must be an object", ponytail.configure_gate, [])

        [file] = ponytail.rule_files(str(self.home), "agents")
        self.assertTrue(ponytail.holds_rules(ponytail.merge(file, b"Mine.")))
        self.assertEqual((len(ponytail.skills()), ponytail.inspect().settings[0].value), (5, "lite"))

    def test_scans_and_mcp(self):
        files = [("a.py", "def slug(): 0  # ponytail: ASCII"), ("b.py", lambda: "from a import slug")]
        self.assertEqual([tuple(it) for it in self.ponytail.debt(files)], [("a.py", 1, "ASCII", None)])
        self.assertTrue(self.ponytail.map(files).endswith("- a.py: slug"))
        self.assertEqual(json.loads(self.ponytail.mcp('{"jsonrpc": "2.0", "id": 1, "method": "ping"}'))["result"], {})

    def test_a_gate_session_holds_a_message_through_a_save(self):
        user, injected = {"id": "u"}, {"id": "i", "source": {"kind": "hook"}}
        first = GateSession(self.ponytail)
        self.assertEqual(first.filter_step([user, injected], [user]), [user])
        second = GateSession(self.ponytail, saved=first.save()).feed([{"type": "tool/call"}])
        self.assertEqual([second.filter_step([user], [user]) for _ in range(2)], [[user, injected], [user]])

    def test_a_fork_works_while_another_thread_is_in_a_call(self):
        with ThreadPoolExecutor(1) as pool:
            busy = pool.submit(lambda: [self.ponytail.is_command("/ponytail" + " " * 10**6) for _ in range(20)])
            for _ in range(5):
                if (child := os.fork()) == 0:
                    signal.alarm(20)
                    os._exit(0 if self.ponytail.rules().text else 1)
                self.assertEqual(os.waitpid(child, 0)[1], 0)
            self.assertTrue(all(busy.result()))

    def test_threads_share_one_instance(self):
        def switch(number):
            scope, level = Scope("test", Lineage(str(number))), ["lite", "ultra", "off"][number % 3]
            self.ponytail.prompt(scope, f"/ponytail {level}")
            self.assertEqual(self.ponytail.request(scope).level, level)

        with ThreadPoolExecutor(16) as pool:
            list(pool.map(switch, range(64)))

    def test_a_function_s_type_is_read_once(self):
        reader = "wasmtime.component._types.valtype_from_ptr"
        with mock.patch(reader, wraps=wasmtime.component._types.valtype_from_ptr) as read:
            self.ponytail.request(Scope("test", Lineage("first")))
            self.assertTrue(read.called)
            read.reset_mock()
            self.assertEqual(self.ponytail.request(Scope("test", Lineage("second"))).level, "full")
            read.assert_not_called()

    def test_a_rogue_guest_is_stopped_and_replaced(self):
        path = self.home / "rogue.wasm"
        path.write_bytes(wasmtime.wat2wasm((ROOT / "tests/rogue.wat").read_text()))
        rogue, state = Ponytail(path, **self.place), self.home / ".local/state/ponytail"
        for event, name, why in [
            ("loop", "", "fuel"),
            ("grow", "", "unreachable"),
            ("import", "", "get-random-u64"),
            ("write1", "../outside", "may not use"),
            ("write2", "rules.md", "may not use"),
            ("read3", ".credentials.json", "may not use"),
            ("read0", "config.json", "16 rounds"),
        ]:
            self.assertEqual(rogue.hook("claude", event, name), "")
            self.assertRegex((state / "claude.error").read_text(), f"(?s)^{event}: .*{why}")
        rogue.hook("claude", "write1", "plain")
        self.assertTrue((state / "plain").exists())

    def test_a_file_that_is_no_component_is_named(self):
        self.assertRaisesRegex(ValueError, "LICENSE is not a WebAssembly component", Ponytail, ROOT / "LICENSE")

    def test_rules_join_the_system_prompt_in_each_of_hermes_formats(self):
        user, block = {"role": "user"}, {"type": "text", "text": "base"}
        for mode, before, after in [
            ("codex_responses", {"instructions": "base"}, {"instructions": "base\n\nrules"}),
            ("anthropic_messages", {"system": [block]}, {"system": [block, {"type": "text", "text": "rules"}]}),
            ("bedrock_converse", {}, {"system": [{"text": "rules"}]}),
            ("chat_completions", {"messages": [user]}, {"messages": [{"role": "system", "content": "rules"}, user]}),
        ]:
            request, history = dict(before), copy.deepcopy(before)
            add_to_system(request, mode, "rules")
            self.assertEqual((request, before), (after, history))
