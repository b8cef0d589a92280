name: ponytail
version: 1.1.0
description: Lazy senior engineer rules for coding agents
provides_hooks: [pre_gateway_dispatch, pre_llm_call, subagent_start, subagent_stop]
