from robots_hook.commands.cli.main import main_then_exit

main_then_exit()
