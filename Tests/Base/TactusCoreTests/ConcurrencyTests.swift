import Synchronization
import TactusCore
import TestSupport
import Testing

@Suite struct SignalTests {
    private final class Recorder { var values: [Int] = [] }

    @Test func anObserverCancelledDuringAnEmissionReceivesNothing() {
        let signal = Signal<Int>()
        var values: [Int] = []
        var second: Subscription?
        let first = signal.observe {
            values.append($0)
            second?.cancel()
        }
        second = signal.observe { values.append(-$0) }
        signal.emit(1)
        first.cancel()
        #expect(values == [1])
        #expect(signal.isEmpty)
    }

    @Test func anOwnerIsHeldWeakly() {
        let signal = Signal<Int>()
        var recorder: Recorder? = Recorder()
        if let recorder { signal.observe(recorder) { recorder, value in recorder.values.append(value) } }
        signal.emit(7)
        #expect(recorder?.values == [7])
        recorder = nil
        #expect(signal.isEmpty)
    }
}

@MainActor
@Suite struct TaskTests {
    private let clock = ManualClock()

    @Test func aTaskSleepsOnTheManualClock() async {
        let tasks = TaskScope()
        var times: [Duration] = []
        tasks.start {
            for _ in 0..<3 {
                try await clock.sleep(for: .seconds(1))
                times.append(clock.now)
            }
        }
        await clock.run(for: .seconds(10))
        #expect(times == [.seconds(1), .seconds(2), .seconds(3)])
        #expect(!tasks.isRunning)
    }

    @Test func startingATaskCancelsThePreviousOneAndItsTimer() async {
        let slot = TaskSlot()
        var results: [Int] = []
        for seconds in [5, 1] {
            slot.start {
                try await clock.sleep(for: .seconds(seconds))
                results.append(seconds)
            }
            await runPendingTasks()
        }
        #expect(clock.pendingTimerCount == 1)
        await clock.run(for: .seconds(10))
        #expect(results == [1])
    }

    @Test func aTaskCancelledAfterItsResultArrivedDoesNotApplyIt() async {
        let slot = TaskSlot()
        let promise = Promise<Int>()
        var result: Int?
        slot.start { result = try await promise.value }
        await runPendingTasks()
        promise.resolve(1)
        slot.cancel()
        await runPendingTasks()
        #expect(result == nil)
    }

    @Test func aTaskCancelledAfterAnErrorArrivedSeesOnlyTheCancellation() async {
        let slot = TaskSlot()
        let promise = Promise<Int>()
        var code: ErrorCode?
        slot.start { do { _ = try await promise.value } catch { code = TactusError(error).code } }
        await runPendingTasks()
        promise.reject(TactusError("late", code: .timedOut))
        slot.cancel()
        await runPendingTasks()
        #expect(code == .cancelled)
    }

    @Test func aDeallocatedScopeCancelsItsTasks() async {
        var tasks: TaskScope? = TaskScope()
        tasks?.start { try await clock.sleep(for: .seconds(1)) }
        await runPendingTasks()
        #expect(clock.pendingTimerCount == 1)
        tasks = nil
        await runPendingTasks()
        #expect(clock.pendingTimerCount == 0)
    }

    @Test func everyWaiterReceivesTheFirstResultOfAPromise() async {
        let tasks = TaskScope()
        let promise = Promise<Int>()
        var results: [Int] = []
        for _ in 0..<2 { tasks.start { results.append(try await promise.value) } }
        await runPendingTasks()
        promise.resolve(3)
        promise.reject(CancellationError())
        await runPendingTasks()
        #expect(results == [3, 3])
    }
}

@MainActor
@Suite struct BackgroundQueueTests {
    private final class Counter: Sendable { let count = Atomic(0) }

    private let queue = BackgroundQueue(name: "test")
    private let tasks = TaskScope()

    @Test func resultsArriveInOrder() async throws {
        var results: [Int] = []
        for number in 0..<100 { tasks.start { results.append(try await queue.run { number }) } }
        try await EventLoop().waitUntil { results.count == 100 }
        #expect(results == Array(0..<100))
    }

    @Test func cancellationSkipsRunButNotRunToCompletion() async throws {
        let gate = try Wakeup()
        let counter = Counter()
        queue.enqueue { _ = gate.descriptor.waitUntilReadable(timeout: nil) }
        tasks.start { try await queue.run { _ = counter.count.add(1, ordering: .relaxed) } }
        tasks.start { await queue.runToCompletion { _ = counter.count.add(10, ordering: .relaxed) } }
        await runPendingTasks()
        tasks.cancelAll()
        gate.signal()
        try await EventLoop().waitUntil { queue.isIdle }
        #expect(counter.count.load(ordering: .relaxed) == 10)
    }

    @Test func aFailedSaveIsRetriedUntilItSucceeds() async throws {
        let clock = ManualClock()
        let saver = Saver(queue: queue, clock: clock)
        let counter = Counter()
        let error = await saver.saveAndReturnError {
            if counter.count.add(1, ordering: .relaxed).newValue == 1 {
                throw TactusError("full", code: .limitExceeded)
            }
        }
        #expect(error?.code == .limitExceeded)
        #expect(saver.error == error)
        clock.advance(by: Saver.retryDelay)
        try await EventLoop().waitUntil { saver.error == nil }
        #expect(clock.pendingTimerCount == 0)
    }
}
