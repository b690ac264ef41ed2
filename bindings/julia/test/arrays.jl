@testset "an asymmetric frame gives one answer in any layout" begin
    frame = rand(Xoshiro(1), UInt8, 3, 20, 12)
    latent(image; format = nothing) = step!(Stream(model), image; format)
    expected = latent(frame)
    padded = zeros(UInt8, 3, 40, 13)
    padded[:, 1:2:40, 2:13] = frame
    @test latent(PermutedDimsArray(permutedims(frame, (3, 2, 1)), (3, 2, 1))) == expected
    @test latent(view(padded, :, 1:2:40, 2:13)) == expected
    @test latent(view(reverse(frame; dims = 3), :, :, 12:-1:1)) == expected
    @test latent(Int.(frame)) == expected
    @test latent(reverse(frame; dims = 1); format = :bgr) == expected
    @test latent([frame; zeros(UInt8, 1, 20, 12)]) == expected
    @test latent(frame[1, :, :]) == latent(frame[[1, 1, 1], :, :])
    @test latent(reverse(frame; dims = 2)) != expected
    @test vec(encode(model, Dataset(reshape(frame, 3, 20, 12, 1)))) ≈ expected rtol = 1e-4
end

@testset "a data set gives back what it was made from" begin
    frames = rand(Xoshiro(2), UInt8, 3, 5, 4, 3)
    times = 1_700_000_000_000_000_001 .+ (0:2)
    made = Dataset(frames; poses = [1 2 missing; 4 5 missing], times, episode_starts = [1, 3])
    save("made.dataset", made)
    for copy in (made, load("made.dataset", Dataset), import_recordings("made.dataset"))
        @test copy.frames == frames
        @test isequal(copy.poses, [1 2 NaN; 4 5 NaN; NaN NaN NaN])
        @test copy.times == times
        @test copy.episodes == [1, 1, 2]
    end
    @test Dataset([made, made]).episode_starts == [1, 3, 4, 6]
    @test isnothing(Dataset(frames).poses)
    @test describe("made.dataset").frame_width == 5
    @test repr(made) == "Dataset(3 frames, 5 wide and 4 high, in 2 episode(s))"
    @test_throws CanonicalIndexError made.frames[1] = 0
end


@testset "other programs' files" begin
    array = reshape(Float32.(1:24), 2, 3, 4)
    Cogmap.write_npy("array.npy", array)
    @test contains(read("array.npy", String), "(4, 3, 2")
    @test Cogmap.read_arrays("array.npy")["array"] == array
    Cogmap.write_tum("path.tum", [1, 2], [1 2; 3 4; 0 0])
    @test Cogmap.read_poses("path.tum").poses == [1 2; 3 4; 0 0]
    Cogmap.write_tum("path.tum", [0], [1; 2; 0;;]; frame = :optical)
    @test endswith(read("path.tum", String), " -0.5 0.5 -0.5 0.5\n")
    Cogmap.save_poses("poses.csv", dataset)
    @test Cogmap.read_poses("poses.csv").poses ≈ dataset.poses
    write("odometry.csv", "dx,dy,dyaw\n1,2,0.5\n3,4,0.25\n")
    @test Cogmap.read_odometry("odometry.csv") == [1 3; 2 4; 0.5 0.25]
    @test status_of(() -> load("nowhere", Model)) == :file
end
