import Testing

@testable import TactusHost

struct NetworkAddressTests {
    @Test func theLoginNamesAMemberOfTheGroup() {
        #expect(NetworkAddress.firstMember(inGroupFile: "audio:x:29:tactus\ntactus:x:990:pi,member\n") == "pi")
        #expect(NetworkAddress.firstMember(inGroupFile: "tactus:x:990:\n") == nil)
        #expect(NetworkAddress(addresses: ["192.0.2.7"], user: "pi").login == "pi@192.0.2.7")
        #expect(NetworkAddress(addresses: [], user: "pi").login == nil)
        #expect(NetworkAddress(addresses: ["192.0.2.7"], user: "pi", isSSHEnabled: false).login == nil)
    }

    @Test func loopbackIsNoAddressForOthers() {
        #expect(!NetworkAddress.current.addresses.contains("127.0.0.1"))
    }
}
