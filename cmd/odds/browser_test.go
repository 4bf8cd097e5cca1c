package main

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

// A page runs no script, so one around it takes the measurements.
const measuring = `<link rel="icon" href="data:,"><script>onload = () => {
	const views = [...document.querySelectorAll("iframe")].map(frame => {
		const page = frame.contentDocument, style = frame.contentWindow.getComputedStyle(page.body)
		const brightness = colour => Number(colour.match(/\d+/)[0])
		return {
			Name: frame.title, Dark: frame.style.colorScheme == "dark",
			Ground: brightness(style.backgroundColor), Ink: brightness(style.color),
			Overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
			Active: page.querySelectorAll("script, img, iframe, a, link, object, [onerror], [onload], [style]").length,
			Text: page.body.textContent,
		}
	})
	document.body.textContent = "measured " + btoa(unescape(encodeURIComponent(JSON.stringify(views))))
}</script>`

type view struct {
	Name, Text                    string
	Dark                          bool
	Ground, Ink, Overflow, Active int
}

// browse FILE... shows pages in headless Chromium, on a light desktop and a dark
// phone. It checks what every page must do, and prints their text.
func browse(ts *testscript.TestScript, _ bool, files []string) {
	frames := measuring
	for _, file := range files {
		for _, style := range []string{"width: 1200px; color-scheme: light", "width: 360px; color-scheme: dark"} {
			frames += fmt.Sprintf(`<iframe src=%q title=%q style=%q></iframe>`, file, file, style)
		}
	}
	var strays sync.Map
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if name := r.URL.Path[1:]; name == "" {
			_, _ = io.WriteString(w, "<!DOCTYPE html>"+frames)
		} else if slices.Contains(files, name) {
			http.ServeFile(w, r, ts.MkAbs(name))
		} else {
			strays.Store(name, true)
		}
	}))
	defer server.Close()
	views := measure(ts, server.URL)
	for name := range strays.Range {
		ts.Fatalf("a page asked for %s", name)
	}
	if len(views) != 2*len(files) {
		ts.Fatalf("%d views of %d pages", len(views), len(files))
	}
	for _, v := range views {
		_, _ = fmt.Fprintln(ts.Stdout(), v.Text)
		contrast := v.Ground - v.Ink
		v.Text = ""
		if v.Dark {
			contrast = -contrast
		}
		if contrast < 180 || v.Overflow > 0 || v.Active > 0 {
			ts.Fatalf("%+v", v)
		}
	}
}

func measure(ts *testscript.TestScript, address string) (views []view) {
	arguments := strings.Fields("--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking " +
		"--disable-component-update --disable-sync --enable-logging=stderr --dump-dom")
	if os.Geteuid() == 0 {
		arguments = append(arguments, "--no-sandbox") // it does not start as root otherwise
	}
	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Minute)
	defer cancel()
	var log strings.Builder
	browser := exec.CommandContext(ctx, "chromium", append(arguments, "--user-data-dir="+ts.MkAbs("profile"), address)...)
	browser.Stderr = &log
	dom, err := browser.Output()
	match := regexp.MustCompile(`measured ([\w+/=]+)`).FindSubmatch(dom)
	if err != nil || match == nil || strings.Contains(log.String(), ":CONSOLE") { // such as a breach of the page's policy
		ts.Fatalf("chromium: %v\n%s", err, &log)
	}
	measured, err := base64.StdEncoding.DecodeString(string(match[1]))
	ts.Check(err)
	ts.Check(json.Unmarshal(measured, &views))
	return views
}
