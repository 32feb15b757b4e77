import TactusCore
import TactusUdev
import Testing

/// Every Linux has the memory devices. Monitors need a udev daemon, and are tested by `Scripts/vm-test`.
@Suite(.enabled(if: Files.exists("/sys/class/mem/null"))) struct UdevTests {
    @Test func listsASubsystem() {
        #expect(Udev().devices(in: "mem").compactMap(\.node).contains("/dev/zero"))
        #expect(Udev().devices(in: "no-such-subsystem").isEmpty)
    }

    @Test func aDeviceOutlivesTheSearchThatFoundIt() throws {
        let null = try #require(Udev().device(named: "null", in: "mem"))
        #expect(null.subsystem == "mem" && null.systemPath == "/sys/devices/virtual/mem/null")
        #expect(null.property("MINOR") == "3" && null.attribute("dev") == "1:3")
        #expect(null.property("ABSENT") == nil && null.action == nil && null.driver == nil)
    }
}
