import TactusCore
import TactusServerProtocol
import TactusWorkerProtocol

extension ListingRequest {
    /// Runs a worker, and returns the server's current URL. Cancelling the task kills the worker.
    @MainActor
    package func run(
        program: Path = Worker.defaultProgram, loop: EventLoop, onProgress: @escaping @MainActor (Int) -> Void
    ) async throws -> String {
        try await Worker(program: program, mode: .listing, arguments: [directory]).run(
            self, loop: loop, timeoutMessage: translatable("the server does not answer in time")
        ) { (event: Event) -> String? in
            switch event {
            case .progress(let trackCount): onProgress(trackCount)
            case .finished(let url): return url
            case .failed(let error): throw error
            }
            return nil
        }
    }
}
