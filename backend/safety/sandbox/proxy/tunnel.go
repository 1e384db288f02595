package proxy

import (
	"bufio"
	"cmp"
	"context"
	"crypto/tls"
	"encoding/base64"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"

	socks "golang.org/x/net/proxy"
)

// Tunnel connects to an address through an HTTP, HTTPS or SOCKS5 proxy.
func Tunnel(ctx context.Context, through *url.URL, address string) (net.Conn, error) {
	var dialer socks.ContextDialer = &net.Dialer{}
	port := "80"
	switch through.Scheme {
	case "https":
		dialer = &tls.Dialer{}
		port = "443"
	case "socks5", "socks5h":
		dialer, err := socks.FromURL(through, socks.Direct)
		if err != nil {
			return nil, err
		}
		return dialer.(socks.ContextDialer).DialContext(ctx, "tcp", address)
	}
	proxyAddress := net.JoinHostPort(through.Hostname(), cmp.Or(through.Port(), port))
	connection, err := dialer.DialContext(ctx, "tcp", proxyAddress)
	if err != nil {
		return nil, err
	}
	// Closing only interrupts the handshake below, which reports the failure.
	defer context.AfterFunc(ctx, func() { _ = connection.Close() })()
	tunnel := bufferedConn{Conn: connection, reader: bufio.NewReader(connection)}
	if err := tunnel.open(address, through.User); err != nil {
		// The handshake's error is the one to report.
		_ = connection.Close()
		return nil, err
	}
	return tunnel, nil
}

// A bufferedConn keeps what a server sent right behind the proxy's answer.
type bufferedConn struct {
	net.Conn
	reader *bufio.Reader
}

func (c bufferedConn) Read(data []byte) (int, error) { return c.reader.Read(data) }

func (c bufferedConn) open(address string, user *url.Userinfo) error {
	request := &http.Request{
		Method: http.MethodConnect,
		URL:    &url.URL{Opaque: address},
		Host:   address,
		Header: http.Header{},
	}
	if user != nil {
		password, _ := user.Password()
		credentials := base64.StdEncoding.EncodeToString([]byte(user.Username() + ":" + password))
		request.Header.Set("Proxy-Authorization", "Basic "+credentials)
	}
	if err := request.Write(c); err != nil {
		return err
	}
	response, err := http.ReadResponse(c.reader, request) //nolint:bodyclose // the body is the tunnel
	if err != nil || response.StatusCode == http.StatusOK {
		return err
	}
	// The status says enough if the body cannot be read.
	reason, _ := io.ReadAll(io.LimitReader(response.Body, min(response.ContentLength, 500)))
	return fmt.Errorf("the proxy answered %s: %s", response.Status, strings.TrimSpace(string(reason)))
}

// CopyAndClose copies one direction of a connection to its end, and then closes that direction while the other stays
// open.
// After an error it closes both. The peer sees that, so there is no error to return.
func CopyAndClose(to net.Conn, from io.Reader) {
	_, err := io.Copy(to, from)
	if buffered, ok := to.(bufferedConn); ok {
		to = buffered.Conn
	}
	if half, ok := to.(interface{ CloseWrite() error }); ok && err == nil {
		_ = half.CloseWrite()
	} else {
		_ = to.Close()
	}
}
