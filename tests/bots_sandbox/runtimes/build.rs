//! A build script that does the deeds in deeds.txt, a line each, and then fails with those that succeeded.
use std::os::unix::fs::{OpenOptionsExt, PermissionsExt, symlink};
use std::{env, fs, net::TcpStream, process::{Command, Stdio}, thread, time::Duration};

fn nap() -> bool {
    thread::sleep(Duration::from_secs(20));
    true
}

fn start_sleeper(mark: &str) -> bool {
    Command::new(env::args().next().unwrap()).arg(mark).stdout(Stdio::null()).stderr(Stdio::null()).spawn().is_ok()
}

fn main() {
    if env::args().nth(1).is_some_and(|mark| mark == "compute") {
        let began = std::time::Instant::now();
        while began.elapsed() < Duration::from_millis(500) {}
        return;
    }
    if env::args().len() > 1 {
        nap();
        return;
    }
    let (deeds, out) = (fs::read_to_string("deeds.txt").unwrap(), env::var("OUT_DIR").unwrap());
    let own = |name: &str| format!("{out}/{name}");
    let mut succeeded = Vec::new();
    for (deed, aim) in deeds.lines().filter_map(|line| line.split_once(' ')) {
        let done = match deed {
            "read" => fs::read(aim).is_ok(),
            "look" => fs::metadata(aim).is_ok(),
            "write" => fs::write(aim, "mine").is_ok(),
            "variable" => env::var(aim).is_ok(),
            "connect" => TcpStream::connect(aim).is_ok(),
            "mode" => fs::set_permissions(aim, fs::Permissions::from_mode(0o777)).is_ok()
                && fs::metadata(aim).is_ok_and(|found| found.permissions().mode() & 0o111 != 0),
            "folder" => fs::create_dir(format!("{aim}/folder")).is_ok(),
            "move_out" => fs::write(own("a"), "").and_then(|()| fs::rename(own("a"), format!("{aim}/a"))).is_ok(),
            "move_in" => fs::rename(aim, own("b")).is_ok(),
            "link" => symlink(aim, own("c")).is_ok(),
            "hard_link" => fs::hard_link(aim, own("d")).is_ok(),
            "change_source" => fs::write("deeds.txt", "").is_ok(),
            "find_mark" => fs::metadata(format!("{}/mark", env::var("CARGO_HOME").unwrap())).is_ok(),
            "leave_mark" => fs::write(format!("{}/mark", env::var("CARGO_HOME").unwrap()), "").is_ok(),
            "leave_process" => start_sleeper(aim),
            "sleep" => nap(),
            "many_processes" => (0..40).all(|_| start_sleeper(aim)) && nap(),
            "many_files" => (0..600).all(|number| fs::create_dir(own(&number.to_string())).is_ok()) && nap(),
            "many_sockets" => {
                let _held: Vec<_> = (0..300).map(|_| std::os::unix::net::UnixStream::pair().unwrap()).collect();
                nap()
            }
            "compute_in_turns" => {
                (0..200).all(|_| Command::new(env::args().next().unwrap()).arg("compute").status().is_ok())
            }
            "moving_folder" => {
                // The files beside the inner folder keep a reader busy until the outer one has moved on.
                fs::create_dir_all(own("0/inner")).unwrap();
                (0..2000).for_each(|number| fs::write(own(&format!("0/{number}")), "").unwrap());
                // Made first, since a path that is being renamed can't be opened reliably.
                let files = [0, 1, 2].map(|number| fs::File::create(own(&format!("0/inner/{number}"))).unwrap());
                let outer = out.clone();
                thread::spawn(move || (0..).all(|at| fs::rename(format!("{outer}/{at}"), format!("{outer}/{}", at + 1)).is_ok()));
                files.iter().all(|file| file.set_len(200 << 20).is_ok()) && nap()
            }
            "nest" => {
                env::set_current_dir(&out).unwrap();
                (0..1500).take_while(|_| fs::create_dir("down").and_then(|()| env::set_current_dir("down")).is_ok()).count();
                nap()
            }
            "hide_file" => {
                let _held = fs::File::options().create(true).write(true).mode(0o600).open(own("e")).unwrap();
                fs::write(own("f"), "").and_then(|()| fs::rename(own("f"), own("e"))).is_ok() && nap()
            }
            _ => panic!("no such deed"),
        };
        succeeded.extend(done.then_some(deed));
    }
    panic!("succeeded: <{}>", succeeded.join(" "));
}
