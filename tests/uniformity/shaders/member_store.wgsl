struct Job { first: u32, rounds: u32 }

@compute @workgroup_size(64)
fn main(@builtin(local_invocation_index) lane: u32) {
    var job: Job;
    job.first = lane * 4;
    job.rounds = 8;
    if job.rounds > 0 {
        workgroupBarrier();
    }
}
