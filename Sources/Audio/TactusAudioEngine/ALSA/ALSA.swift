import CALSA

/// Stops libasound from printing errors to standard error. Call it before any other libasound function.
func disableALSAErrorOutput() { tactus_alsa_be_quiet() }

/// The owner of one opaque libasound structure, which it frees on deinitialisation.
final class ALSAAllocation {
    private(set) var pointer: OpaquePointer?
    private let free: (OpaquePointer?) -> Void

    init(_ allocate: (UnsafeMutablePointer<OpaquePointer?>?) -> Int32, _ free: @escaping (OpaquePointer?) -> Void) {
        self.free = free
        let code = allocate(&pointer)
        precondition(code == 0, "out of memory")
    }

    deinit { free(pointer) }
}

/// Returns `result`, or throws if it is a negative ALSA error code.
@discardableResult
func checkPCM(_ result: Int) throws(SinkError) -> Int {
    guard result < 0 else { return result }
    let code = Int32(truncatingIfNeeded: -result)
    throw code == EPIPE ? .underrun : code == ESTRPIPE ? .suspended : .failed(code: code)
}

func checkPCM(_ result: Int32) throws(SinkError) { try checkPCM(Int(result)) }
