import TactusMounts
import TactusNetwork
import Testing

@testable import TactusDiagnostics

struct NetworkCheckTests {
    @Test func beingOfflineIsWellUnlessANetworkIsKnown() {
        #expect(NetworkCheck.run(hasAddress: false, wifi: .failure(WiFiError.noNetworkManager)).status == .ok)
        let known = WiFiNetwork(name: "Home", signal: 0, security: .password, isKnown: true)
        #expect(NetworkCheck.run(hasAddress: false, wifi: .success([known])).status == .warn)
        #expect(NetworkCheck.run(hasAddress: true, wifi: .success([known])).status == .ok)
    }

    @Test func onlyAPermanentShareProblemIsReported() {
        let rejection = ShareError(.loginRejected, detail: "//nas/music")
        let checks = ShareCheck.run(errors: [ShareError(.unreachable), rejection, rejection])
        #expect(checks.map(\.detail) == ["a share is offline: the user name or password was refused"])
    }

    @Test(arguments: [(80, Check.Status.ok), (15, .warn)])
    func theSignalIsGivenAndTheNameIsNot(signal: Int, status: Check.Status) {
        let joined = WiFiNetwork(name: "Home", signal: signal, security: .password, isKnown: true, isJoined: true)
        let check = NetworkCheck.run(hasAddress: true, wifi: .success([joined]))
        #expect(check.status == status && check.detail.contains("\(signal)%") && !check.detail.contains("Home"))
    }
}
