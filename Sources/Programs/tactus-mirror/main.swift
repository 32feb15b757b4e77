import CSeccomp
import CSystem
import Glibc
import TactusControl
import TactusCore
import TactusHTTP

/// Listens on `port` of the loopback interface, or on any free port if that is 0.
func listenOnLoopback(port: UInt16) throws -> ListeningSocket {
    do { return try ListeningSocket("127.0.0.1:\(port)") } catch {
        throw TactusError("\(error). Choose another with --port.")
    }
}

// `tactus mirror` starts this as `tactus-mirror serve [PORT]`, and passes it kiosk connections on standard input.
do {
    let arguments = CurrentProcess.arguments
    let port = arguments.count == 2 ? UInt16(arguments[1].description) : nil
    guard arguments.first == "serve", arguments.count == 1 || port != nil else {
        throw TactusError.usage("start this with 'tactus mirror'. See 'tactus mirror --help'.")
    }
    try systemCall("tie the mirror to its parent") { tactus_die_with_parent() }
    signal(SIGPIPE, SIG_IGN)
    let mirror = try MirrorServer()
    let listener = try port.map(listenOnLoopback) ?? (try? listenOnLoopback(port: 7480)) ?? listenOnLoopback(port: 0)
    let url = "http://127.0.0.1:\(listener.boundPort)/\(mirror.token)/"
    // Installs the seccomp filter, except under a sanitizer, whose runtime must open files.
    let code = tactus_is_sanitized() ? 0 : tactus_confine_to_descriptors()
    guard code == 0 else { throw SystemError(code, "confine the mirror") }
    let server = try HTTPServer(listener.descriptor, maxConnectionCount: 84) { .respond(mirror.respond(to: $0)) }
    CurrentProcess.printLine(url)
    server.run()
} catch {
    CurrentProcess.fail(error)
}
