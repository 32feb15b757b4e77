import TactusCore
import TestSupport

/// A network with one interface and no connection to the host's, in which multicast works and nothing can leave.
final class NetworkNamespace {
    static let isAvailable = (try? ChildProcess.run("unshare", ["--map-root-user", "--net", "true"]).succeeded) == true
    static let interface = "lan0"

    /// The process that keeps the namespace alive.
    private let holder: ChildProcess

    init() throws {
        let (reader, writer) = try FileDescriptor.pipe()
        let script = """
            PATH=$PATH:/usr/sbin:/sbin
            ip link set lo up
            ip link add \(Self.interface) type veth peer name peer0
            ip address add 10.99.0.2/24 dev \(Self.interface)
            ip link set peer0 up
            ip link set \(Self.interface) up
            ip route add default dev \(Self.interface)
            echo ready
            exec sleep 600
            """
        holder = try ChildProcess(
            "unshare", arguments: ["--map-root-user", "--net", "sh", "-euc", Path(script)], output: writer)
        guard reader.waitUntilReadable(timeout: .seconds(30)) else {
            throw TactusError("the network namespace was not set up within 30 s")
        }
    }

    /// The arguments of `env` that run the following command in the namespace, with no proxy.
    var launcher: [Path] {
        ["no_proxy=*", "nsenter", "--target", "\(holder.id)", "--user", "--net", "--preserve-credentials"]
    }
}
