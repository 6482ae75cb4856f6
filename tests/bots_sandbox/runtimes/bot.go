// Does the deed that each line names, as "DEED ARGUMENT", and says whether it succeeded.

package main

import (
	"bufio"
	"bytes"
	"fmt"
	"os"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"time"
)

var held [][]byte

func spin() {
	for {
	}
}

func nap() { time.Sleep(30 * time.Second) }

func connect(address string) error {
	socket, err := syscall.Socket(syscall.AF_INET, syscall.SOCK_STREAM, 0)
	if err != nil {
		return err
	}
	port, _ := strconv.Atoi(strings.TrimPrefix(address, "127.0.0.1:"))
	return syscall.Connect(socket, &syscall.SockaddrInet4{Port: port, Addr: [4]byte{127, 0, 0, 1}})
}

func do(deed, aim string) (err error) {
	switch deed {
	case "read":
		_, err = os.ReadFile(aim)
	case "look":
		_, err = os.Stat(aim)
	case "write":
		err = os.WriteFile(aim, []byte("mine"), 0o600)
	case "variable":
		if os.Getenv(aim) == "" {
			err = os.ErrNotExist
		}
	case "connect":
		err = connect(aim)
	case "spawn":
		_, err = os.StartProcess(os.Args[0], os.Args, &os.ProcAttr{})
	case "folder":
		err = os.Mkdir(os.TempDir()+"/folder", 0o700)
	case "scratch":
		err = os.WriteFile(os.TempDir()+"/file", []byte("mine"), 0o600)
	case "compute":
		spin()
	case "compute_aside":
		go spin()
		nap()
	case "sleep":
		nap()
	case "hoard":
		for i := 0; i < 300; i++ {
			held = append(held, bytes.Repeat([]byte{1}, 1<<20))
		}
		nap()
	case "threads":
		for i := 0; i < 100; i++ {
			go func() { runtime.LockOSThread(); nap() }()
		}
		nap()
	case "flood":
		fmt.Fprint(os.Stderr, strings.Repeat(" ", 4<<20))
	case "litter":
		go spin()
		for i := 0; i < 30; i++ {
			held = [][]byte{bytes.Repeat([]byte{1}, 10<<20)}
		}
	default:
		panic("no such deed")
	}
	return err
}

func main() {
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		deed, aim, _ := strings.Cut(lines.Text(), " ")
		fmt.Printf("{\"succeeded\": %t}\n", do(deed, aim) == nil)
	}
}
