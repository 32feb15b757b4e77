import TactusCore
import Testing

@MainActor
@Suite struct ManualClockTests {
    @Test func timersFireInOrderEachAtItsOwnDeadline() {
        let clock = ManualClock()
        var fired: [String] = []
        func record(_ name: String) -> () -> Void { { fired.append("\(name)@\(clock.now.seconds)") } }
        clock.schedule(after: .seconds(2), record("b"))
        clock.schedule(after: .seconds(2), record("c"))
        clock.schedule(after: .seconds(1)) { clock.schedule(after: .milliseconds(500), record("a")) }
        clock.schedule(after: .seconds(1), record("cancelled")).cancel()
        clock.schedule(after: .seconds(4), record("late"))
        clock.advance(by: .seconds(3))
        #expect(fired == ["a@1.5", "b@2.0", "c@2.0"])
        #expect(clock.now == .seconds(3))
    }

    @Test func decimalStepsAddUpExactly() {
        #expect(Duration(clampingSeconds: 0.7) + Duration(clampingSeconds: 0.3) == .seconds(1))
        #expect(Duration(clampingSeconds: .nan) == .zero)
    }
}

@MainActor
@Suite struct EventLoopTests {

    @Test func aTimerThatKeepsReschedulingDoesNotStarveDescriptors() throws {
        let loop = try EventLoop()
        var wasReadable = false
        let wakeup = try Wakeup()
        let watch = try loop.watch(wakeup.descriptor) { _ in wasReadable = true }
        defer { watch.cancel() }
        func reschedule() { loop.schedule(at: .zero) { if !wasReadable { reschedule() } } }
        loop.schedule(after: .zero) {
            reschedule()
            wakeup.signal()
        }
        #expect(loop.run { wasReadable })
    }

    @Test func aConnectionCarriesMoreThanTheSocketHolds() throws {
        let loop = try EventLoop()
        let (left, right) = try UnixSocket.pair()
        let (sender, receiver) = (Connection(left, loop: loop), Connection(right, loop: loop))
        let bytes = [UInt8](repeating: 7, count: 3 << 20)
        sender.send(bytes)
        #expect(sender.backlog > 0)
        sender.finish()
        #expect(loop.run { !sender.isOpen && receiver.received.count == bytes.count })
    }

}
