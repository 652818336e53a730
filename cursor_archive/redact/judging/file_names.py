"""Which files are secret by their name, and which commands and tool calls show one."""

import re
from enum import Enum, auto
from functools import lru_cache

from cursor_archive.redact.judging.names import classify


class Secrecy(Enum):
    SETTINGS = auto()
    """Names and comments stay. Values go, and so does any other line."""
    OPAQUE = auto()
    """A key, or a list of passwords: nothing in it is a name."""
    SOURCE = auto()
    """A program, such as `secrets.py`. The strings that it assigns go."""
    MIXED = auto()
    """Output of which only a part is the file. Lines that look like settings lose their values."""
    MINTED = auto()
    """Output of a command that makes, lists or fetches credentials. What looks like one goes."""


_EXAMPLE = re.compile(
    r"(?:^|[._-])(?:examples?|samples?|templates?|tmpl|tpl|dist|schema|j2|pub|d\.ts)(?:$|[._-])"
)
_CODE = r"(?:py|[cm]?[jt]sx?|rb|php|go|rs|java|kt|swift|dart|cs|c|h|hpp|cpp|lua|exs?|nix|tf)"
_DATA = r"(?:json5?|ya?ml|toml|ini|xml|properties|conf|cfg|env|tfvars)"
_NAMES = {
    Secrecy.SOURCE: rf"(?:secrets|\.env[\w.-]*)\.{_CODE}|arduino_secrets\.h",
    Secrecy.MIXED: r"secrets\.(?:md|mdx|rst|html)",
    Secrecy.OPAQUE: (
        r".*\.(?:pem|key|p8|p12|pfx|ppk|jks|keystore|secret|token)|id_(?:rsa|dsa|ecdsa|ed25519)[\w-]*"
        r"|ssh_host_\w+_key|[._]netrc|\.pgpass|pgpass\.conf|\.htpasswd|\.git-credentials|\.vault[_-]?(?:token|pass\w*)"
        r"|(?:credentials|.*accesskeys)\.csv|\w+[_.-]passwd|(?:passwords?|userlist)\.txt"
    ),
    Secrecy.SETTINGS: (
        r"\.env.*|.*\.env|\.dev\.vars|\.flaskenv|\.npmrc|\.pypirc|\.my\.cnf|\.s3cfg|\.?kubeconfig"
        rf"|\.?secrets(?:\..*)?|\.?credentials|(?:.*[._-])?(?:credentials|secrets?)(?:\.\w+)?\.(?:{_DATA}|txt)"
        r"|(?:client_secret|service[_-]?account|.*-firebase-adminsdk).*\.json"
    ),
}
_PATTERNS = {secrecy: re.compile(pattern) for secrecy, pattern in _NAMES.items()}
_IN_SECRET_FOLDER = re.compile(
    rf"(?:^|/)(?:\.kube/config|\.docker/config\.json|gh/hosts\.yml|\.?secrets/[\w-]+(?:\.(?:txt|{_DATA}))?)$"
)
_LONGEST_NAME = 255
_LONGEST_REMEMBERED = 4000

_PRINTERS = (
    "cat|type|head|tail|less|more|bat|batcat|tac|nl|strings|xxd|base64|sed|awk|cut|sort|uniq|tr|jq|yq|diff"
    "|grep|egrep|rg|findstr|get-content|gc|select-string|sls|show|blame|sops|tee"
)
_PRINTS = re.compile(rf"(?:^|[\s/\"'`(])(?:{_PRINTERS})(?:\.exe)?\s", re.IGNORECASE)
_PRINTS_A_VARIABLE = re.compile(r"""\b(?:echo +"?\$\{?(?:env:)?|printenv +)(\w+)""")
_MINTS = re.compile(
    r"\b(?:openssl rand|pwgen|urandom|randomBytes|secrets\.token_|SecureRandom|get_random_secret_key"
    r"|generate_key|genkey|keygen|(?:go)?pass show|op (?:read|item get)|bw get|vault (?:kv get|read)"
    r"|base64 (?:-d|-D|--decode)|--with-decryption|terraform output -raw)"
    r"|^\s*(?!(?:git|[ef]?grep|rg|ls|find|sed|echo|which|mkdir|rm|mv|cp|touch"
    r"|def|for|if|return|import|from|print)\b)"
    r"[\w./-]+ [^=(\"'#]{0,200}?"
    r"(?<![a-zA-Z])(?:secrets?|passwords?|tokens?|keys?|credentials?)(?![a-zA-Z_]|\.\w)"
)
_SILENT = re.compile(r"\s*(?:$|(?:cd|pushd|set-location|true)\b)", re.IGNORECASE)
_ONLY_COUNTS = re.compile(r"\bwc\b|\b(?:grep|rg) +-[a-zA-Z]*[clq]\b|\bcut .{0,12}-f ?1\b(?![-,])")
_ARGUMENT = re.compile(r"[^\s\"'`<>()=:,]+")
_WRITTEN = re.compile(
    r"""(?:>>? ?|\btee (?:-a )?|\b(?:Out-File|Set-Content|Add-Content) |\* (?:Add|Update) File: )"""
    r"""["']?([^\s"';|&<>]+)"""
)
_PATH_KEY = re.compile(r"(?i)(?:path|file|filename|uri)s?$")
_PATH_IN_JSON = re.compile(r'(?i)(?:path|file|filename|uri)"\s*:\s*"([^"]{1,500})"')


@lru_cache(maxsize=4096)
def secrecy_of_path(path: str) -> Secrecy | None:
    path = path[-2 * _LONGEST_NAME :].replace("\\", "/").lower().strip()
    name = path.rpartition("/")[2][-_LONGEST_NAME:]
    if _EXAMPLE.search(name):
        return None
    name = re.sub(r"(?<=.)(?:\.(?:bak|backup|old|orig)|~)$", "", name)
    for secrecy, pattern in _PATTERNS.items():
        if pattern.fullmatch(name):
            return secrecy
    return Secrecy.SETTINGS if _IN_SECRET_FOLDER.search(path) else None


def secrecy_of_output(command: str) -> Secrecy | None:
    """Each command is asked about several times. A long one holds a whole file, and is not kept in memory."""
    return (_remembered if len(command) <= _LONGEST_REMEMBERED else _secrecy_of_output)(command)


def _secrecy_of_output(command: str) -> Secrecy | None:
    steps = [step for step in re.split(r"&&|\|\||[;\n]", command) if not _SILENT.match(step)]
    found = {_secrecy_of_step(step) for step in steps}
    if found <= {None}:
        return Secrecy.MINTED if any(map(_mints, steps)) else None
    return found.pop() if len(found) == 1 else Secrecy.MIXED


_remembered = lru_cache(maxsize=512)(_secrecy_of_output)


def _mints(step: str) -> bool:
    return bool(_MINTS.search(step[:2000])) or any(map(classify, _PRINTS_A_VARIABLE.findall(step)))


def _secrecy_of_step(step: str) -> Secrecy | None:
    printer = _PRINTS.search(step)
    if not printer or _ONLY_COUNTS.search(step):
        return None
    arguments = _files_read(printer[0], step[printer.end() :])
    found = set(filter(None, map(secrecy_of_path, arguments)))
    has_others = any("." in word and not secrecy_of_path(word) for word in arguments)
    return Secrecy.MIXED if found and (has_others or len(found) > 1) else next(iter(found), None)


def _files_read(program: str, arguments: str) -> list[str]:
    read = re.sub(r">>? ?\S+", "", arguments)
    if re.search(r"(?i)(?:grep|rg|findstr|select-string|sls|jq|yq)\s", program):
        read = re.sub(r"""^(?:-\S+ +)*+(?:"[^"]*"|'[^']*'|\S+)""", "", read)  # What it looks for is no file.
    return [
        word.rstrip("*") for word in _ARGUMENT.findall(read.partition("|")[0]) if not word.startswith("-")
    ]


def writes_secret_file(command: str) -> bool:
    edited = command.split()[-1:] if "sed -i" in command else []
    return any(map(secrecy_of_path, [*_WRITTEN.findall(command), *edited]))


def secrecy_of_arguments(arguments: object) -> Secrecy | None:
    """For a tool that we know nothing about, but that was pointed at a secret file."""
    pending: list[tuple[str, object]] = [("", arguments)]
    while pending:
        key, value = pending.pop()
        if isinstance(value, dict):
            pending.extend((str(key), item) for key, item in value.items())
        elif isinstance(value, list):
            pending.extend((key, item) for item in value)
        elif isinstance(value, str) and _names_secret_file(key, value):
            return Secrecy.MIXED
    return None


def _names_secret_file(key: str, value: str) -> bool:
    if key in ("command", "cmd"):
        return bool(secrecy_of_output(value)) or writes_secret_file(value)
    paths = [value] if _PATH_KEY.search(key) else _PATH_IN_JSON.findall(value) if value[:1] == "{" else []
    return any(map(secrecy_of_path, paths))
