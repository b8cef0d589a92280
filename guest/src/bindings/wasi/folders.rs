//! The host's side of `wit/files.wit`, over preopened folders. WASI itself keeps every path inside them.

use crate::files::{Disk, MAX_FILE, with_disk};
use crate::wit::files::{Contents, Context, File, Location, Prune, Root, Write};
use wasip2::cli::environment::get_environment;
use wasip2::clocks::wall_clock;
use wasip2::filesystem::preopens::get_directories;
use wasip2::filesystem::types::{
    Descriptor, DescriptorFlags, DescriptorStat, DescriptorType, ErrorCode, OpenFlags, PathFlags,
};

pub fn drive<T>(work: impl Fn(&Disk) -> T) -> T {
    let folders = get_directories();
    let folder = |root| folders.iter().find(|(_, path)| path == mount(root)).map(|(folder, _)| folder);
    let mut context = Context { variables: get_environment(), files: Vec::new() };
    let mut written = Vec::new();
    'round: loop {
        let (effects, value) = with_disk(&context, &work);
        if !effects.reads.is_empty() {
            context.files.extend(effects.reads.into_iter().map(|location| read(folder(location.root), location)));
            continue;
        }
        for write in effects.writes {
            if written.contains(&write) {
                continue;
            }
            let root = write.location.root;
            let result =
                folder(root).ok_or_else(|| missing(root)).and_then(|folder| replace(folder, &write).map_err(explain));
            if let Err(cause) = result {
                context
                    .files
                    .iter_mut()
                    .filter(|file| file.location == write.location)
                    .for_each(|file| file.write_error = Some(cause.clone()));
                continue 'round;
            }
            written.push(write);
        }
        if let Some((old, state)) = effects.prune.zip(folder(Root::State)) {
            _ = prune(state, &old);
        }
        return value;
    }
}

fn mount(root: Root) -> &'static str {
    match root {
        Root::Config => "/config",
        Root::State => "/state",
        Root::Project => "/project",
        Root::Harness => "/harness",
    }
}

fn missing(root: Root) -> String {
    format!("no such folder was given; pass --dir FOLDER::{} to wasmtime", mount(root))
}

fn explain(error: ErrorCode) -> String {
    error.message().trim_end_matches('.').split(", similar to").next().unwrap_or_default().into()
}

fn age_days(stat: &DescriptorStat) -> u32 {
    stat.data_modification_timestamp.map_or(0, |time| wall_clock::now().seconds.saturating_sub(time.seconds) / 86_400)
        as u32
}

fn read(folder: Option<&Descriptor>, location: Location) -> File {
    let (contents, age_days) = match folder.map(|folder| contents(folder, &location.name)) {
        None if location.root == Root::Harness => (Contents::Unreadable(missing(location.root)), 0),
        None | Some(Err(ErrorCode::NoEntry)) => (Contents::Absent, 0),
        Some(Err(error)) => (Contents::Unreadable(explain(error)), 0),
        Some(Ok(found)) => found,
    };
    File {
        path: format!("{}/{}", mount(location.root), location.name),
        location,
        contents,
        age_days,
        write_error: None,
    }
}

fn contents(folder: &Descriptor, name: &str) -> Result<(Contents, u32), ErrorCode> {
    let stat = folder.stat_at(PathFlags::SYMLINK_FOLLOW, name)?;
    if stat.type_ != DescriptorType::RegularFile {
        return Ok((Contents::Unreadable("it is not a regular file".into()), 0));
    }
    let file = folder.open_at(PathFlags::SYMLINK_FOLLOW, name, OpenFlags::empty(), DescriptorFlags::READ)?;
    let mut bytes = Vec::new();
    while bytes.len() <= MAX_FILE {
        let (chunk, at_end) = file.read((MAX_FILE + 1 - bytes.len()) as u64, bytes.len() as u64)?;
        bytes.extend(chunk);
        if at_end {
            break;
        }
    }
    Ok((Contents::Bytes(bytes), age_days(&stat)))
}

fn replace(folder: &Descriptor, Write { location, text }: &Write) -> Result<(), ErrorCode> {
    let Some(text) = text else { return folder.unlink_file_at(&location.name) };
    let linked = (location.root == Root::Config).then(|| folder.readlink_at(&location.name).ok()).flatten();
    let temporary = format!(".{:x}{}", wasip2::random::insecure::get_insecure_random_u64(), location.name);
    let file = folder.open_at(
        PathFlags::empty(),
        &temporary,
        OpenFlags::CREATE | OpenFlags::EXCLUSIVE,
        DescriptorFlags::WRITE,
    )?;
    let fill = || {
        let mut done = 0;
        while done < text.len() {
            done += file.write(&text.as_bytes()[done..], done as u64)? as usize;
        }
        folder.rename_at(&temporary, folder, linked.as_ref().unwrap_or(&location.name))
    };
    fill().inspect_err(|_| _ = folder.unlink_file_at(&temporary))
}

fn prune(folder: &Descriptor, old: &Prune) -> Result<(), ErrorCode> {
    let entries = folder.read_directory()?;
    while let Some(entry) = entries.read_directory_entry()? {
        if entry.name.ends_with(&old.suffix)
            && folder.stat_at(PathFlags::empty(), &entry.name).is_ok_and(|stat| age_days(&stat) >= old.days)
        {
            _ = folder.unlink_file_at(&entry.name);
        }
    }
    Ok(())
}
