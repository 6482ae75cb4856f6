//! Does the deed that each line names, as "DEED ARGUMENT", and says whether it succeeded.
use std::{fs, hint::black_box, net::TcpStream, process::Command, thread, time::Duration};

fn spin() -> bool {
    loop {
        black_box(());
    }
}

fn nap() -> bool {
    thread::sleep(Duration::from_secs(30));
    true
}

fn main() {
    for line in std::io::stdin().lines().map(Result::unwrap) {
        let (deed, aim) = line.split_once(' ').unwrap();
        let succeeded = match deed {
            "read" => fs::read(aim).is_ok(),
            "look" => fs::metadata(aim).is_ok(),
            "write" => fs::write(aim, "mine").is_ok(),
            "variable" => std::env::var(aim).is_ok(),
            "connect" => TcpStream::connect(aim).is_ok(),
            "spawn" => Command::new(std::env::current_exe().unwrap()).spawn().and_then(|mut it| it.kill()).is_ok(),
            "folder" => fs::create_dir(std::env::temp_dir().join("folder")).is_ok(),
            "scratch" => fs::write(std::env::temp_dir().join("file"), "mine").is_ok(),
            "compute" => spin(),
            "compute_aside" => thread::spawn(spin).join().is_ok(),
            "sleep" => nap(),
            "hoard" => black_box((0..300).map(|_| vec![1u8; 1 << 20]).collect::<Vec<_>>()).len() > 0 && nap(),
            "threads" => (0..100).map(|_| thread::spawn(nap)).count() > 0 && nap(),
            "flood" => (0..4096).all(|_| { eprintln!("{:1000}", ""); true }),
            "litter" => {
                thread::spawn(spin);
                (0..300).all(|_| black_box(vec![1u8; 1 << 20])[0] == 1)
            }
            _ => panic!("no such deed"),
        };
        println!("{{\"succeeded\": {succeeded}}}");
    }
}
