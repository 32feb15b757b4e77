import CPCSC
import Glibc
import Synchronization
import TactusCore

/// A monitor of the RFID tags on PC/SC readers. Its thread runs until the monitor is deallocated, and tolerates pcscd
/// restarts and reader hotplug.
@MainActor
package final class PCSCMonitor {
    package enum Event: Equatable, Sendable {
        /// A tag was placed on a reader. The value is its UID in hexadecimal.
        case inserted(String)
        case removed(String)
        /// The reason why no tag can be read, or `nil` once reading works again.
        case error(TactusError?)
    }

    private final class StopFlag: Sendable {
        let isSet = Atomic(false)
    }

    package let events = Signal<Event>()
    private let stopFlag = StopFlag()

    package init() {
        Thread.start("pcsc") { [stopFlag, weak self] in
            let connection = PCSCConnection { [weak self] event in
                Task { @MainActor [weak self] in self?.events.emit(event) }
            }
            while !stopFlag.isSet.load(ordering: .relaxed) { connection.poll() }
        }
    }

    deinit { stopFlag.isSet.store(true, ordering: .relaxed) }
}

/// The connection to pcscd. Every call blocks.
private final class PCSCConnection {
    /// The polling interval for new readers, a restarted pcscd and cancellation. Tag changes are reported immediately.
    private static let timeout = Duration.seconds(2)
    /// GET DATA, from part 3 of the PC/SC specification.
    private static let getUIDCommand: [UInt8] = [0xFF, 0xCA, 0, 0, 0]

    private let emit: (PCSCMonitor.Event) -> Void
    private var context: SCARDCONTEXT?
    private var states: [Path: DWORD] = [:]
    private var tagUIDs: [Path: String] = [:]
    private var lastError: TactusError? { didSet { if lastError != oldValue { emit(.error(lastError)) } } }

    init(emit: @escaping (PCSCMonitor.Event) -> Void) { self.emit = emit }

    deinit { if let context { SCardReleaseContext(context) } }

    /// Blocks until a reader's state changes or `timeout` passes, and emits the resulting events.
    func poll() {
        do {
            try waitForChange(among: try listReaders())
            lastError = nil
        } catch {
            lastError = error
            if let context = context.take() { SCardReleaseContext(context) }
            removeReaders(except: [])
            Thread.sleep(for: Self.timeout)
        }
    }

    private func listReaders() throws(TactusError) -> [Path] {
        var handle = context ?? 0
        if context == nil { try check(SCardEstablishContext(DWORD(SCARD_SCOPE_SYSTEM), nil, nil, &handle)) }
        context = handle
        var text = [CChar](repeating: 0, count: Int(PCSCLITE_MAX_READERS_CONTEXTS * MAX_READERNAME) + 1)
        var length = DWORD(text.count)
        try check(SCardListReaders(handle, nil, &text, &length))
        return text.split(separator: 0).map { Path(bytes: $0.map(UInt8.init(bitPattern:))) }
    }

    private func waitForChange(among readerNames: [Path]) throws(TactusError) {
        removeReaders(except: readerNames)
        let texts = readerNames.map { $0.withCString(strdup) }
        defer { for text in texts { free(text) } }
        var readerStates = zip(readerNames, texts).map { name, text in
            var state = SCARD_READERSTATE()
            state.szReader = UnsafePointer(text)
            state.dwCurrentState = states[name] ?? DWORD(SCARD_STATE_UNAWARE)
            return state
        }
        let result = SCardGetStatusChange(
            context ?? 0, DWORD(Self.timeout.pollTimeout), &readerStates, DWORD(readerStates.count))
        guard result != SCARD_E_TIMEOUT else { return }
        try check(result)
        for (name, state) in zip(readerNames, readerStates) {
            // The upper 16 bits count insertions and removals, so a quick swap of tags is detected.
            let mask = ~DWORD(0xFFFF) | DWORD(SCARD_STATE_PRESENT)
            let isOtherCard = state.dwEventState & mask != (states[name] ?? 0) & mask
            states[name] = state.dwEventState & ~DWORD(SCARD_STATE_CHANGED)
            guard isOtherCard else { continue }
            if let old = tagUIDs.removeValue(forKey: name) { emit(.removed(old)) }
            guard state.dwEventState & DWORD(SCARD_STATE_PRESENT) != 0, let uid = readUID(on: name) else { continue }
            tagUIDs[name] = uid
            emit(.inserted(uid))
        }
    }

    /// Returns the UID of the tag on `reader`, or `nil` if it has none or has been removed.
    private func readUID(on reader: Path) -> String? {
        var card = SCARDHANDLE()
        var request = SCARD_IO_REQUEST()
        let sharing = DWORD(SCARD_SHARE_SHARED)
        let protocols = DWORD(SCARD_PROTOCOL_T0 | SCARD_PROTOCOL_T1)
        let connection = reader.withCString {
            SCardConnect(context ?? 0, $0, sharing, protocols, &card, &request.dwProtocol)
        }
        guard connection == SCARD_S_SUCCESS else { return nil }
        defer { SCardDisconnect(card, DWORD(SCARD_LEAVE_CARD)) }
        request.cbPciLength = DWORD(MemoryLayout<SCARD_IO_REQUEST>.size)
        var response = [UInt8](repeating: 0, count: 32)
        var length = DWORD(response.count)
        let result = SCardTransmit(
            card, &request, Self.getUIDCommand, DWORD(Self.getUIDCommand.count), nil, &response, &length)
        let reply = response.prefix(Int(clamping: length))
        guard result == SCARD_S_SUCCESS, reply.count > 2, reply.suffix(2) == [0x90, 0] else { return nil }
        return reply.dropLast(2).map { String(Int($0) + 256, radix: 16, uppercase: true).dropFirst() }.joined()
    }

    private func removeReaders(except readerNames: [Path]) {
        states = states.filter { readerNames.contains($0.key) }
        for (name, uid) in tagUIDs where !readerNames.contains(name) {
            tagUIDs[name] = nil
            emit(.removed(uid))
        }
    }

    private func check(_ result: LONG) throws(TactusError) {
        guard result != SCARD_S_SUCCESS else { return }
        throw TactusError(
            Message(verbatim: String(library: pcsc_stringify_error(result)) ?? "error \(result)"), code: .unavailable)
    }
}
