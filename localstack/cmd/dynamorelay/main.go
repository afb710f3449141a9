// Command dynamorelay serves every function's routes over plain HTTP, for tests.
// It takes an address to listen on, and prints the one that it got. Its settings
// are the functions' environment variables.
package main

import (
	"context"
	"fmt"
	"log"
	"log/slog"
	"net"
	"net/http"
	"os"
	"time"

	"github.com/agentconstitution/agent-constitution/shared/function"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: dynamorelay HOST:PORT")
	}
	handler, err := function.Handler(context.Background(), function.Options{Version: "test", Log: slog.Default()})
	if err != nil {
		log.Fatal(err)
	}
	listener, err := net.Listen("tcp", os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(listener.Addr())
	log.Fatal((&http.Server{Handler: handler, ReadHeaderTimeout: time.Minute}).Serve(listener))
}
