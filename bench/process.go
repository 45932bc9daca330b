//go:build linux

package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"upnext/bench/internal/measure"
)

// process is a server under measurement, with its children.
type process struct {
	address string
	// startedIn is the time until it first answered.
	startedIn time.Duration
	command   *exec.Cmd
	exited    chan struct{}
}

func freeAddress() string {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	defer listener.Close()
	return listener.Addr().String()
}

// launch starts a server, with none of Upnext's variables but those given, and waits until it answers /healthz.
func launch(ctx context.Context, address string, env []string, program string, args ...string) *process {
	p := &process{address: address, command: exec.Command(program, args...), exited: make(chan struct{})}
	inherited := slices.DeleteFunc(os.Environ(), func(variable string) bool { return strings.HasPrefix(variable, "UPNEXT_") })
	p.command.Env, p.command.Stderr = slices.Concat(inherited, env), os.Stderr
	began := time.Now()
	check(p.command.Start())
	go func() {
		_ = p.command.Wait()
		close(p.exited)
	}()
	err := attempt(func() {
		await(ctx, program+" answers", func() bool {
			select {
			case <-p.exited:
				check(fmt.Errorf("%s ended: %v", program, p.command.ProcessState))
			default:
			}
			answer, err := http.Get(p.url() + "/healthz")
			return err == nil && answer.Body.Close() == nil
		})
	})
	if err != nil {
		p.stop()
		check(err)
	}
	p.startedIn = time.Since(began)
	return p
}

func (p *process) url() string { return "http://" + p.address }

func (p *process) stop() {
	_ = p.command.Process.Signal(syscall.SIGTERM)
	select {
	case <-p.exited:
	case <-time.After(15 * time.Second):
		_ = p.command.Process.Kill()
		<-p.exited
	}
}

// family lists a process and its children.
func family(pid int) []int {
	pids := []int{pid}
	children, _ := os.ReadFile(fmt.Sprintf("/proc/%d/task/%[1]d/children", pid))
	for child := range strings.FieldsSeq(string(children)) {
		pids = append(pids, must(strconv.Atoi(child)))
	}
	return pids
}

// cpu is all the time that the server has run, in the kernel too.
func (p *process) cpu() (total time.Duration) {
	for _, pid := range family(p.command.Process.Pid) {
		total += measure.CPU(pid)
	}
	return total
}

func (p *process) residentKiB() (total float64) {
	for _, pid := range family(p.command.Process.Pid) {
		var size, pages int
		must(fmt.Sscan(string(must(os.ReadFile(fmt.Sprintf("/proc/%d/statm", pid)))), &size, &pages))
		total += float64(pages*os.Getpagesize()) / 1024
	}
	return total
}

// cpuFor returns the CPU time that the server takes while work runs, and keeps its profile if that was asked for.
func (b *Bench) cpuFor(p *process, label string, work func()) time.Duration {
	if b.Perf != "" {
		file := filepath.Join(b.Perf, strings.ReplaceAll(b.row+"-"+label, " ", "-")+".data")
		perf := exec.Command("perf", "record", "-q", "-g", "-F", "999", "-o", file, "-p", strconv.Itoa(p.command.Process.Pid))
		check(perf.Start())
		defer func() {
			_ = perf.Process.Signal(os.Interrupt)
			_ = perf.Wait()
		}()
	}
	before := p.cpu()
	work()
	return p.cpu() - before
}

func runGo(ctx context.Context, env []string, args ...string) {
	command := exec.CommandContext(ctx, "go", args...)
	command.Env, command.Stderr = append(os.Environ(), env...), log.Writer()
	check(command.Run())
}

// post sends a request to a peer, and returns the answer.
func post(ctx context.Context, url, key string, body io.Reader) []byte {
	request := must(http.NewRequestWithContext(ctx, http.MethodPost, url, body))
	request.Header.Set("X-API-Key", key)
	answer, err := http.DefaultClient.Do(request)
	check(err)
	defer answer.Body.Close()
	insist(answer.StatusCode == http.StatusOK, "%s answered %s", url, answer.Status)
	return must(io.ReadAll(answer.Body))
}
