"""A file's language, by the names that both GitHub and Pygments know.

The table is our own so that a page's bytes do not depend on which Pygments is installed.
"""

from cursor_archive.pages.paths import file_name

_ENDINGS = {
    "bash": "sh bash zsh bashrc zshrc env",
    "batch": "bat cmd",
    "c": "c h",
    "clojure": "clj cljs",
    "cmake": "cmake cmakelists.txt",
    "cpp": "cpp cc cxx hpp hh hxx ino",
    "csharp": "cs",
    "css": "css",
    "dart": "dart",
    "diff": "diff patch",
    "dockerfile": "dockerfile containerfile",
    "elixir": "ex exs",
    "erlang": "erl",
    "fish": "fish",
    "fsharp": "fs fsx",
    "go": "go",
    "graphql": "graphql gql",
    "groovy": "groovy gradle jenkinsfile",
    "haskell": "hs",
    "hcl": "hcl tf tfvars",
    "html": "html htm svelte astro",
    "ini": "ini cfg editorconfig",
    "java": "java",
    "javascript": "js mjs cjs",
    "jinja": "jinja jinja2 j2",
    "json": "json jsonc jsonl ipynb",
    "jsx": "jsx",
    "julia": "jl",
    "kotlin": "kt kts",
    "latex": "tex",
    "less": "less",
    "lua": "lua",
    "makefile": "makefile mk",
    "markdown": "md mdc mdx markdown",
    "nix": "nix",
    "objective-c": "m mm",
    "ocaml": "ml mli",
    "perl": "pl pm",
    "php": "php",
    "powershell": "ps1 psm1 psd1",
    "properties": "properties",
    "protobuf": "proto",
    "python": "py pyi pyw",
    "r": "r",
    "rst": "rst",
    "ruby": "rb gemfile rakefile",
    "rust": "rs",
    "sass": "sass",
    "scala": "scala sbt",
    "scss": "scss",
    "solidity": "sol",
    "sql": "sql",
    "swift": "swift",
    "toml": "toml",
    "tsx": "tsx",
    "typescript": "ts mts cts",
    "vue": "vue",
    "xml": "xml svg xsd xaml csproj plist",
    "yaml": "yaml yml",
    "zig": "zig",
}
_LANGUAGES = {ending: language for language, endings in _ENDINGS.items() for ending in endings.split()}


def language_of(path: str | None) -> str:
    name = file_name(path or "").lower()
    return _LANGUAGES.get(name) or _LANGUAGES.get(name.rpartition(".")[2], "text")
