//! How each language writes comments and strings.

/// The languages whose names go in the map.
#[derive(Clone, Copy, PartialEq)]
pub enum Family {
    Python,
    Script,
    Rust,
    Go,
    /// Java, C# and Kotlin.
    Classes,
    Ruby,
    Php,
    Other,
}

type Pairs = &'static [(&'static str, &'static str)];

pub struct Language {
    /// Endings and whole names of files, in lower case.
    files: &'static str,
    pub family: Family,
    pub line_comments: &'static [&'static str],
    pub block_comments: Pairs,
    /// Strings that may span lines, with no escapes.
    pub raw_strings: Pairs,
    /// Quotes of strings that may span lines.
    pub long_quotes: &'static [&'static str],
    /// Quotes of strings that end on their line. One that does not is an apostrophe.
    pub quotes: &'static str,
    pub has_heredocs: bool,
}

const C: Language = Language {
    files: "c h cc cpp cxx hh hpp hxx m mm cu glsl hlsl ino proto sol zig d v sv groovy gradle jsonc json5 scss less styl wit",
    family: Family::Other,
    line_comments: &["//"],
    block_comments: &[("/*", "*/")],
    raw_strings: &[("R\"(", ")\"")],
    long_quotes: &["\"\"\"", "'''"],
    quotes: "\"'",
    has_heredocs: false,
};
const HASH: Language = Language {
    files: "yaml yml toml r ex exs cmake nim cr coffee graphql gql mk dockerfile containerfile makefile justfile cmakelists.txt bzl bazel gd env awk",
    line_comments: &["#"],
    block_comments: &[],
    raw_strings: &[],
    ..C
};
const MARKUP: Language = Language {
    files: "xml svg xaml csproj xsl",
    line_comments: &[],
    block_comments: &[("<!--", "-->")],
    long_quotes: &[],
    quotes: "",
    ..HASH
};

static LANGUAGES: [Language; 31] = [
    C,
    HASH,
    MARKUP,
    Language { files: "py pyi pyx", family: Family::Python, ..HASH },
    Language {
        files: "js jsx mjs cjs ts tsx mts cts",
        family: Family::Script,
        raw_strings: &[],
        long_quotes: &["`"],
        ..C
    },
    Language {
        files: "rs",
        family: Family::Rust,
        raw_strings: &[("r##\"", "\"##"), ("r#\"", "\"#"), ("r\"", "\"")],
        long_quotes: &["\""],
        quotes: "'",
        ..C
    },
    Language { files: "go", family: Family::Go, raw_strings: &[("`", "`")], ..C },
    Language {
        files: "java cs kt kts",
        family: Family::Classes,
        raw_strings: &[("@\"", "\""), ("\"\"\"", "\"\"\"")],
        ..C
    },
    Language { files: "swift scala dart", ..C },
    Language {
        files: "rb rake gemspec gemfile rakefile",
        family: Family::Ruby,
        block_comments: &[("=begin", "\n=end")],
        has_heredocs: true,
        ..HASH
    },
    Language {
        files: "php",
        family: Family::Php,
        line_comments: &["//", "#"],
        block_comments: &[("/*", "*/"), ("<!--", "-->")],
        has_heredocs: true,
        ..C
    },
    Language { files: "sh bash zsh fish ksh pl pm", has_heredocs: true, ..HASH },
    Language {
        files: "ps1 psm1",
        block_comments: &[("<#", "#>")],
        raw_strings: &[("@\"", "\n\"@"), ("@'", "\n'@")],
        ..HASH
    },
    Language { files: "jl", block_comments: &[("#=", "=#")], ..HASH },
    Language { files: "tf tfvars hcl nix", line_comments: &["#", "//"], has_heredocs: true, ..C },
    Language { files: "css", line_comments: &[], ..C },
    Language { files: "sql psql", line_comments: &["--"], ..C },
    Language {
        files: "lua",
        line_comments: &["--"],
        block_comments: &[("--[[", "]]")],
        raw_strings: &[("[[", "]]")],
        ..C
    },
    Language {
        files: "hs elm purs adb ads vhd",
        line_comments: &["--"],
        block_comments: &[("{-", "-}")],
        quotes: "\"",
        ..C
    },
    Language { files: "ml mli fs fsx pas", block_comments: &[("(*", "*)")], quotes: "\"", ..C },
    Language {
        files: "lisp el clj cljs cljc scm rkt asm s wat",
        line_comments: &[";"],
        long_quotes: &["\""],
        quotes: "",
        ..HASH
    },
    Language { files: "ini cfg conf properties", line_comments: &["#", ";"], ..HASH },
    Language { files: "erl hrl tex", line_comments: &["%"], quotes: "\"", ..HASH },
    Language { files: "f90 f95 f03", line_comments: &["!"], ..HASH },
    Language { files: "vb vbs bas", line_comments: &["'"], long_quotes: &[], quotes: "\"", ..HASH },
    Language { files: "bat cmd", line_comments: &["::", "rem ", "REM ", "Rem "], quotes: "\"", ..HASH },
    Language { files: "vim", line_comments: &["\""], long_quotes: &[], quotes: "'", ..HASH },
    Language {
        files: "html htm vue svelte astro",
        block_comments: &[("<!--", "-->"), ("/*", "*/"), ("{#", "#}")],
        raw_strings: &[],
        long_quotes: &["`"],
        ..C
    },
    Language {
        files: "j2 jinja twig erb ejs hbs cshtml razor",
        block_comments: &[("<!--", "-->"), ("{#", "#}"), ("<%#", "%>"), ("{{!", "}}"), ("@*", "*@")],
        ..MARKUP
    },
    // Code in prose is an example.
    Language { files: "md mdx mdc markdown", raw_strings: &[("```", "```"), ("~~~", "~~~")], quotes: "`", ..MARKUP },
    // A script with no ending.
    Language { files: "", has_heredocs: true, ..HASH },
];

impl Language {
    pub fn of(path: &str) -> Option<&'static Self> {
        let name = path.rsplit('/').next()?.to_ascii_lowercase();
        let (first, ending) = (name.split('.').next()?, name.rsplit_once('.').map_or("", |(_, ending)| ending));
        let named =
            |wanted: &str| LANGUAGES.iter().find(|language| language.files.split(' ').any(|file| file == wanted));
        let whole = || named(&name).filter(|_| name.contains('.') || name.ends_with("file"));
        whole().or_else(|| named(ending)).or_else(|| named(first).filter(|_| first.ends_with("file")))
    }
}
