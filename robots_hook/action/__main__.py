from robots_hook.action.run import run
from robots_hook.cli.main import guarded

raise SystemExit(guarded(run))
