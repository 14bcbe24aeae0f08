// Package browsertest tries sccheck's pages in a headless Chromium. It is a module of its own, so that a program that
// imports sccheck does not come to depend on a browser driver.
package browsertest
