//go:build canary

package service

const build = "canary"
