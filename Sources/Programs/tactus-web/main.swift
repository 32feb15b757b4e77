import CSeccomp
import CSystem
import Glibc
import TactusCore
import TactusHTTP

// The kiosk starts this as `tactus-web serve [HOST-NAME]`. Its standard output is the listening socket, and it
// receives connections to the kiosk over its standard input.
do {
    let arguments = CurrentProcess.arguments
    guard arguments.first == "serve" else { throw TactusError.usage("the kiosk starts this, once web.listen is set.") }
    try systemCall("tie the web remote to its parent") { tactus_die_with_parent() }
    signal(SIGPIPE, SIG_IGN)
    nice(5)  // Audio and touch take precedence.
    let proxy = APIProxy(
        staticFiles: try StaticFiles(),
        hostValidator: HostValidator(configuredHost: arguments.dropFirst().first?.description))
    // Installs the seccomp filter, except under a sanitizer, whose runtime must open files.
    let code = tactus_is_sanitized() ? 0 : tactus_confine_to_descriptors()
    guard code == 0 else { throw SystemError(code, "confine the web remote") }
    try HTTPServer(.standardOutput, maxConnectionCount: 128) { proxy.handle($0) }.run()
} catch {
    CurrentProcess.fail(error)
}
