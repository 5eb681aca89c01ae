"""People's files in, ours out: text, case files, pastes, notebooks and safe writes."""
