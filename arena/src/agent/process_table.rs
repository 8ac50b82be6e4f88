//! The processes of this machine, as Linux's `/proc` lists them.

use std::{
    collections::{HashMap, HashSet},
    fs,
};

use rustix::param::page_size;

pub(crate) struct Row {
    pub id: u32,
    parent: u32,
    session: u32,
    pub threads: u64,
    /// In bytes, with all that it shares with others.
    pub resident: u64,
    /// A thread that is still there, under whose id `/proc` shows the process's memory.
    pub live_thread: u32,
}

/// It is empty where there is no `/proc`.
pub(crate) struct ProcessTable {
    rows: HashMap<u32, Row>,
    /// By a process's id: its children, and the members of any session that it leads.
    dependants: HashMap<u32, Vec<u32>>,
}

impl ProcessTable {
    pub fn read() -> Self {
        let rows: HashMap<_, _> = numbers_in("/proc").filter_map(|id| Some((id, row(id)?))).collect();
        let mut dependants = HashMap::<_, Vec<_>>::new();
        for row in rows.values() {
            for elder in [row.parent, row.session] {
                dependants.entry(elder).or_default().push(row.id);
            }
        }
        Self { rows, dependants }
    }

    pub fn size(&self) -> usize {
        self.rows.len()
    }

    /// A process and all that stem from it. An orphan is found by its session.
    pub fn family(&self, root: u32) -> Vec<&Row> {
        let (mut family, mut seen, mut next) = (Vec::new(), HashSet::from([root]), vec![root]);
        while let Some(id) = next.pop() {
            family.extend(self.rows.get(&id));
            next.extend(self.dependants.get(&id).into_iter().flatten().filter(|&&other| seen.insert(other)));
        }
        family
    }
}

pub(crate) fn threads_of(process: u32) -> impl Iterator<Item = u32> {
    numbers_in(&format!("/proc/{process}/task"))
}

fn numbers_in(folder: &str) -> impl Iterator<Item = u32> + use<> {
    fs::read_dir(folder)
        .into_iter()
        .flatten()
        .filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok())
}

fn row(id: u32) -> Option<Row> {
    let row = stat(id)?;
    // A process whose first thread has ended shows no memory there.
    let has_lost_its_first = row.resident == 0 && row.threads > 1;
    let other = has_lost_its_first.then(|| stat(threads_of(id).last()?)).flatten();
    Some(other.map_or(row, |other| Row { id, ..other }))
}

fn stat(id: u32) -> Option<Row> {
    let bytes = fs::read(format!("/proc/{id}/stat")).ok()?;
    // The name before it may hold any bytes.
    let after_name = bytes.rsplit(|&byte| byte == b')').next()?;
    let fields: Vec<&str> = str::from_utf8(after_name).ok()?.split_whitespace().collect();
    // As proc_pid_stat(5) numbers them.
    let field = |number: usize| fields.get(number - 3)?.parse::<u64>().ok();
    Some(Row {
        id,
        parent: field(4)? as u32,
        session: field(6)? as u32,
        threads: field(20)?,
        resident: field(24)? * page_size() as u64,
        live_thread: id,
    })
}
