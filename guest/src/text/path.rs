//! Paths of the host's system, as text. The standard library's follow the system that the guest was built for.

const SEPARATORS: [char; 2] = ['/', '\\'];

pub fn is_windows(path: &str) -> bool {
    path.starts_with(r"\\") || matches!(path.as_bytes(), [drive, b':', ..] if drive.is_ascii_alphabetic())
}

pub fn is_absolute(path: &str) -> bool {
    path.starts_with('/') || is_windows(path)
}

/// `below` is written with `/`.
pub fn join(folder: &str, below: &str) -> String {
    if is_windows(folder) {
        format!("{}\\{below}", folder.trim_end_matches(SEPARATORS)).replace('/', "\\")
    } else {
        format!("{}/{below}", folder.trim_end_matches('/'))
    }
}

/// The folder and the last name. None at the top.
pub fn split(path: &str) -> Option<(&str, &str)> {
    let separators = &SEPARATORS[..if is_windows(path) { 2 } else { 1 }];
    let (folder, name) = path.trim_end_matches(separators).rsplit_once(separators)?;
    Some((if folder.is_empty() || folder.ends_with(':') { &path[..=folder.len()] } else { folder }, name))
}

/// `path` and each folder above it.
pub fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |path| Some(split(path)?.0))
}

/// An absolute path without `.` and `..`.
pub fn plain(path: &str) -> String {
    match split(path) {
        None => path.into(),
        Some((folder, "" | ".")) => plain(folder),
        Some((folder, "..")) => {
            Some(plain(folder)).map(|folder| split(&folder).map_or(&*folder, |it| it.0).into()).unwrap_or_default()
        }
        Some((folder, name)) => join(&plain(folder), name),
    }
}

pub fn to_url(path: &str) -> String {
    let path = if is_windows(path) { format!("/{}", path.replace('\\', "/")) } else { path.into() };
    let spell = |byte: u8| match byte {
        _ if byte.is_ascii_alphanumeric() || b"/:._-~".contains(&byte) => char::from(byte).to_string(),
        _ => format!("%{byte:02X}"),
    };
    format!("file://{}", path.bytes().map(spell).collect::<String>())
}
