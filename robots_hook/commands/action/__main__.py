from robots_hook.commands.action.run import run
from robots_hook.commands.cli.main import guarded
from robots_hook.commands.cli.process import as_whole_process

raise SystemExit(as_whole_process(lambda: guarded(run)))
