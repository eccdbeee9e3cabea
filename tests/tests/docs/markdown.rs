//! As much of Markdown as the manual uses.

use std::{fs, path::Path};

use onereply_tests::harness::{command, repo_root};

pub struct Page {
    /// From the top of the checkout.
    pub path: String,
    pub blocks: Vec<Block>,
    /// Everything but the fenced blocks.
    pub prose: String,
}

pub struct Block {
    /// `path:line` of its opening fence.
    pub place: String,
    pub language: String,
    pub marker: Option<Marker>,
    pub lines: Vec<String>,
}

#[derive(PartialEq)]
pub enum Marker {
    From(String),
    Run,
}

impl Marker {
    fn parse(line: &str) -> Option<Self> {
        let comment = line.strip_prefix("<!--")?.strip_suffix("-->")?.trim();
        match comment.strip_prefix("from:") {
            Some(path) => Some(Self::From(path.trim().to_owned())),
            None => (comment == "run").then_some(Self::Run),
        }
    }
}

pub fn read(path: impl AsRef<Path>) -> String {
    let path = repo_root().join(path);
    fs::read_to_string(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}

impl Page {
    /// Those that git tracks, and new ones that it does not ignore.
    pub fn all() -> Vec<Self> {
        let mut git = command("git");
        git.current_dir(repo_root());
        git.args("ls-files -z --cached --others --exclude-standard *.md".split(' '));
        let output = git.output().unwrap();
        assert!(output.status.success(), "{output:?}");
        let listing = String::from_utf8(output.stdout).unwrap();
        let paths = listing.split_terminator('\0');
        let present = paths.filter(|path| repo_root().join(path).exists());
        let pages = Vec::from_iter(present.map(Self::open));
        assert!(!pages.is_empty(), "git lists no pages");
        pages
    }

    pub fn open(path: &str) -> Self {
        let text = read(path);
        let (mut blocks, mut prose, mut marker) = (Vec::new(), String::new(), None);
        let mut lines = text.lines().enumerate();
        while let Some((index, line)) = lines.next() {
            let (place, trimmed) = (format!("{path}:{}", index + 1), line.trim());
            if let Some(language) = trimmed.strip_prefix("```") {
                let indent = &line[..line.len() - line.trim_start().len()];
                let body = lines.by_ref().map(|(_, line)| line);
                let body = body.take_while(|line| line.trim() != "```");
                let body = body.map(|line| line.strip_prefix(indent).unwrap_or(line).to_owned());
                blocks.push(Block {
                    place,
                    language: language.split([' ', ',']).next().unwrap().to_owned(),
                    marker: marker.take(),
                    lines: body.collect(),
                });
            } else if !trimmed.is_empty() {
                assert!(marker.is_none(), "{place}: a block must follow a marker");
                marker = Marker::parse(trimmed);
                prose.extend([line, "\n"]);
            }
        }
        assert!(marker.is_none(), "{path} ends with a marker");
        Self {
            path: path.to_owned(),
            blocks,
            prose,
        }
    }

    /// From the top of the checkout.
    pub fn directory(&self) -> &Path {
        Path::new(&self.path).parent().unwrap()
    }

    /// The targets of its links and images.
    pub fn links(&self) -> Vec<String> {
        let text = String::from_iter(self.prose.split('`').step_by(2));
        let mut links = Vec::new();
        for (opening, closing) in [("](", ')'), ("src=\"", '"'), ("href=\"", '"')] {
            for rest in text.split(opening).skip(1) {
                links.extend(rest.split([closing, ' ']).next().map(String::from));
            }
        }
        links
    }

    /// Of its headings, as GitHub makes them.
    pub fn anchors(&self) -> Vec<String> {
        let mut anchors = Vec::new();
        for line in self.prose.lines().filter(|line| line.starts_with('#')) {
            let mut title = line.trim_start_matches('#').trim().to_lowercase();
            title.retain(|c| c.is_alphanumeric() || " -_".contains(c));
            let plain = title.replace(' ', "-");
            let (mut anchor, mut repeats) = (plain.clone(), 0);
            while anchors.contains(&anchor) {
                repeats += 1;
                anchor = format!("{plain}-{repeats}");
            }
            anchors.push(anchor);
        }
        anchors
    }
}

/// What stands between backticks.
pub fn spans(prose: &str) -> impl Iterator<Item = &str> {
    prose.split('`').skip(1).step_by(2)
}
