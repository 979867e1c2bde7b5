struct Job { first: u32, rounds: u32 }

@compute @workgroup_size(64)
fn main(@builtin(local_invocation_index) lane: u32) {
    let job = Job(lane * 4, 8);
    for (var i = 0u; i < job.rounds; i++) {
        workgroupBarrier();
    }
}
