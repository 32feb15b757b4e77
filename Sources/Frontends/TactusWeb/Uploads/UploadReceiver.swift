import Synchronization
import TactusAccess
import TactusControl
import TactusCore
import TactusMounts

/// The receiver of uploaded music, updates and backups. Each upload has its own connection and thread, since its I/O
/// blocks.
final class UploadReceiver: Sendable {
    /// A copy of the main actor's state that decides who may upload, and where music is stored.
    struct Access {
        var clients: [PairedClient] = []
        var directory: Path?
    }

    /// The operations that run on the main actor.
    struct Hooks: Sendable {
        let authenticate: @MainActor @Sendable (Credential) throws -> PairedClient
        let restoreBackup: @MainActor @Sendable ([UInt8]) async throws -> Void
        /// Returns the path for an update bundle of which the given number of bytes remain to be written.
        let prepareUpdate: @MainActor @Sendable (Int64) async throws -> Path
        let inspectUpdate: @MainActor @Sendable (Path) async throws -> Void
        /// Called after each request that may have left a file in `resumableUploads`.
        let scheduleExpiry: @MainActor @Sendable () -> Void
    }

    private static let maxConcurrentCount = 8
    private static let chunkSize = 1 << 18
    private static let replyTimeout = Duration.seconds(10)

    let access = Mutex(Access())
    let resumableUploads = ResumableUploads()
    /// The number of uploads in progress, and the number of bytes that they have yet to write.
    private let pending = Mutex((count: 0, bytes: Int64(0)))
    private let isReceivingBackup = Atomic(false)
    private let maxBackupSize: Int
    private let hooks: Hooks

    init(maxBackupSize: Int, hooks: Hooks) {
        self.maxBackupSize = maxBackupSize
        self.hooks = hooks
    }

    /// Starts a thread that receives one upload, and returns the socket on which to send it.
    func connect() throws -> FileDescriptor {
        let (localSocket, peerSocket) = try UnixSocket.pair()
        try pending.withLock {
            guard $0.count < Self.maxConcurrentCount else {
                throw TactusError("\(Self.maxConcurrentCount) uploads are already in progress", code: .limitExceeded)
            }
            $0.count += 1
        }
        Thread.start("upload") { [self] in
            serve(BulkConnection(localSocket))
            pending.withLock { $0.count -= 1 }
        }
        return peerSocket
    }

    private func serve(_ connection: BulkConnection) {
        guard let request = try? APIRequest(connection.readRequest()) else { return }
        do {
            let client = try waitForMainActor { [hooks] in try hooks.authenticate(request.credential) }
            try authorize(client)
            switch request.path.first {
            case "music": try receiveMusic(request, of: client, from: connection)
            case "update": try receiveUpdate(request, of: client, from: connection)
            default: try receiveBackup(request, of: client, from: connection)
            }
        } catch {
            connection.reply(request.makeErrorReply(for: error))
        }
        if request.has("upload") { Task { @MainActor [hooks] in hooks.scheduleExpiry() } }
    }

    /// Throws unless `client` is a paired owner. It is checked again after the body, in case it was revoked.
    private func authorize(_ client: PairedClient) throws {
        guard access.withLock({ $0.clients.contains(client) }) else { throw APIError.invalidToken }
        guard client.role == .owner else { throw APIError.notAllowed }
    }

    private func receiveMusic(_ request: APIRequest, of client: PairedClient, from connection: BulkConnection) throws {
        guard let directory = access.withLock({ $0.directory }) else {
            throw APIError(507, translatable("this device has no folder for music"))
        }
        let destination = try UploadDestination(Array(request.path.dropFirst()), in: directory)
        try Self.checkFileType(of: destination.path)
        let replacing = try request.parseFlag("replace", default: false)
        guard let path = try receiveFile(request, of: client, from: connection, at: destination, replacing: replacing)
        else {
            return
        }
        connection.reply(WebReply(status: 201, UploadReply(path: path.description)))
    }

    private static func checkFileType(of file: Path) throws {
        guard !MusicCopy.fileExtensions.contains(file.fileExtension) else { return }
        let advice =
            switch file.fileExtension {
            case "zip", "rar", "7z", "tar", "gz": translatable("Unpack it first, and upload its folder")
            case "m4p", "aa", "aax": translatable("It is copy-protected")
            case "heic", "heif", "avif", "tif", "tiff": translatable("Save the picture as JPEG or PNG")
            case "raucb", "tactus": translatable("Updates and backups are installed in Settings")
            default: translatable("It takes audio, covers, playlists, cue sheets, lyrics and captions")
            }
        let message = translatable("Tactus cannot use this type of file")
        throw APIError(415, error: TactusError(message, code: .unsupported, screenAdvice: advice))
    }

    private func receiveUpdate(_ request: APIRequest, of client: PairedClient, from connection: BulkConnection) throws {
        let length = Int64(try request.parseCount("length"))
        let target = try waitForMainActor { [hooks] in try await hooks.prepareUpdate(length) }
        let destination = try UploadDestination([target.name], in: target.parent)
        guard let path = try receiveFile(request, of: client, from: connection, at: destination, replacing: true) else {
            return
        }
        try waitForMainActor { [hooks] in try await hooks.inspectUpdate(path) }
        connection.reply(WebReply(EmptyReply()))
    }

    /// Stores the body at `destination`, after what an earlier request with the same `upload` id has sent.
    ///
    /// - Returns: The file's path, or nil after it has answered a request with `check` or `discard`.
    private func receiveFile(
        _ request: APIRequest, of client: PairedClient, from connection: BulkConnection,
        at destination: UploadDestination, replacing: Bool
    ) throws -> Path? {
        let key = try request.parseOptionalText("upload").map {
            ResumableUploads.Key(clientID: client.id, id: $0, destination: destination)
        }
        if let key, try request.parseFlag("discard", default: false) {
            resumableUploads.remove(key)
            connection.reply(WebReply(EmptyReply()))
            return nil
        }
        let resumed = key.flatMap { resumableUploads.findFile(for: $0) }
        if resumed?.storedPath == nil { try destination.checkVacancy(replacing: replacing) }
        let file = try resumed ?? UploadFile(for: destination)
        if request.has("check") {
            let offset = file.byteCount
            try checkSpace(for: Int64(request.parseCount("check")) - offset, in: destination.root)
            connection.reply(WebReply(UploadOffsetReply(offset: offset)))
            return nil
        }
        let length = Int64(try request.parseCount("length"))
        let writerID = try file.startWriting(at: Int64(request.parseCount("offset", default: 0)))
        try checkSpace(for: length, in: destination.root, reserving: true)
        var remainingByteCount = length
        defer { pending.withLock { $0.bytes -= remainingByteCount } }
        if let key { resumableUploads.insert(file, for: key) }

        connection.reply(.continueUpload)
        while remainingByteCount > 0 {
            let bytes = try connection.read(upTo: Int(min(remainingByteCount, Int64(Self.chunkSize))))
            try file.write(bytes, writerID: writerID)
            remainingByteCount -= Int64(bytes.count)
            pending.withLock { $0.bytes -= Int64(bytes.count) }
        }
        try authorize(client)
        return try file.finish(replacing: replacing, writerID: writerID)
    }

    /// Throws if `directory` would have too little free space after `byteCount` and the pending bytes.
    ///
    /// - Parameter reserving: Whether to add `byteCount` to the pending bytes.
    private func checkSpace(for byteCount: Int64, in directory: Path, reserving: Bool = false) throws {
        let availableByteCount: Int64 = (Files.freeSpace(at: directory) ?? 0) - MusicCopy.reservedBytes
        try pending.withLock { pending in
            let shortfall: Int64 = pending.bytes + byteCount - availableByteCount
            guard shortfall <= 0 else {
                let megabytes = Int(shortfall / 1_000_000) + 1
                throw APIError(507, error: MusicCopy.CopyError.insufficientSpace(missingMegabytes: megabytes))
            }
            if reserving { pending.bytes += byteCount }
        }
    }

    private func receiveBackup(_ request: APIRequest, of client: PairedClient, from connection: BulkConnection) throws {
        let length = try request.parseCount("length")
        guard length <= maxBackupSize else {
            throw APIError(413, "that is over the limit of \(maxBackupSize >> 20) MB")
        }
        // A backup is held in memory, so only one is received at a time.
        guard !isReceivingBackup.exchange(true, ordering: .acquiring) else {
            throw TactusError(translatable("a restore is already under way"))
        }
        defer { isReceivingBackup.store(false, ordering: .releasing) }
        connection.reply(.continueUpload)
        var archive: [UInt8] = []
        archive.reserveCapacity(length)
        while archive.count < length {
            archive += try connection.read(upTo: min(length - archive.count, Self.chunkSize))
        }
        try authorize(client)
        Task { @MainActor [hooks, archive] in
            do { try await hooks.restoreBackup(archive) } catch {
                return connection.reply(request.makeErrorReply(for: error))
            }
            connection.reply(WebReply(EmptyReply()))
            // Blocking the main actor delays the restart, which ends `tactus-web`, until the reply is forwarded.
            connection.waitUntilClosed(timeout: Self.replyTimeout)
        }
    }

    /// Runs `work` on the main actor, and blocks the calling thread until it has finished.
    private func waitForMainActor<Value: Sendable>(_ work: @escaping @MainActor @Sendable () async throws -> Value)
        throws -> Value
    {
        let outcome = Outcome<Value>()
        let completion = try Wakeup()
        Task { @MainActor in
            let result: Result<Value, any Error>
            do { result = .success(try await work()) } catch { result = .failure(error) }
            outcome.result.withLock { $0 = result }
            completion.signal()
        }
        _ = completion.descriptor.waitUntilReadable(timeout: nil)
        return try outcome.result.withLock { $0 }.get()
    }
}

/// The result that a task passes to a blocked thread.
private final class Outcome<Value: Sendable>: Sendable {
    let result = Mutex(Result<Value, any Error>.failure(CancellationError()))
}
