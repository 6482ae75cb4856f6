// Does the deed that each line names, as "DEED ARGUMENT", and says whether it succeeded.
using System.Diagnostics;
using System.Net;
using System.Net.Sockets;

var held = new List<byte[]>();
var deeds = new Dictionary<string, Action<string>> {
    ["read"] = aim => File.ReadAllText(aim),
    ["look"] = aim => File.GetAttributes(aim),
    ["write"] = aim => File.WriteAllText(aim, "mine"),
    ["variable"] = aim => Environment.GetEnvironmentVariable(aim).Trim(),
    ["connect"] = aim => new TcpClient().Connect(IPEndPoint.Parse(aim)),
    ["spawn"] = _ => Process.Start(Environment.ProcessPath).Kill(),
    ["folder"] = _ => Directory.CreateDirectory(Path.GetTempPath() + "folder"),
    ["scratch"] = _ => File.WriteAllText(Path.GetTempPath() + "file", "mine"),
    ["compute"] = _ => Spin(),
    ["compute_aside"] = _ => Task.Run(Spin).Wait(),
    ["sleep"] = _ => Nap(),
    ["hoard"] = _ => {
        for (int i = 0; i < 300; i++) held.Add(Filled());
        Nap();
    },
    ["threads"] = _ => {
        for (int i = 0; i < 100; i++) new Thread(Nap).Start();
        Nap();
    },
    ["flood"] = _ => Console.Error.Write(new string(' ', 4 << 20)),
    ["litter"] = _ => {
        new Thread(Spin).Start();
        for (int i = 0; i < 30; i++) held = Enumerable.Range(0, 10).Select(_ => Filled()).ToList();
    },
};

while (Console.ReadLine()?.Split(' ') is [string deed, string aim]) {
    Action<string> act = deeds[deed];
    try {
        act(aim);
        Console.WriteLine("{\"succeeded\": true}");
    } catch (Exception error) when (error is not OutOfMemoryException) {
        Console.WriteLine("{\"succeeded\": false}");
    }
}

static byte[] Filled() {
    var block = new byte[1 << 20];
    Array.Fill(block, (byte)1);
    return block;
}

static void Spin() {
    while (true) { }
}

static void Nap() => Thread.Sleep(30_000);
