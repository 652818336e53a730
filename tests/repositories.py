"""Real git repositories."""

from tests.running import process

REMOTE = "https://git.example/team/shop.git"


def git(folder, *arguments, **how):
    return process(
        "git", "-C", folder, "-c", "user.name=Test", "-c", "user.email=test@example.com", *arguments, **how
    )


def repository(folder, remote=REMOTE):
    folder.mkdir(parents=True, exist_ok=True)
    git(folder, "init", "-b", "main")
    git(folder, "commit", "--allow-empty", "-m", "Start")
    if remote:
        git(folder, "remote", "add", "origin", remote)
    return folder
